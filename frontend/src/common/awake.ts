/** Keeps the screen from locking, where the browser allows that. Only HTTPS pages may. */
export class ScreenAwake {
  #lock?: Promise<WakeLockSentinel | undefined>;

  set(wanted: boolean): void {
    if (wanted) {
      this.#lock ??= this.#request();
    } else {
      void this.#lock?.then((lock) => lock?.release());
      this.#lock = undefined;
    }
  }

  async #request(): Promise<WakeLockSentinel | undefined> {
    return (navigator as Partial<Navigator>).wakeLock?.request().catch(() => undefined);
  }
}
