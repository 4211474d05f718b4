// One phone's part in a count: from opening the microphone to the answer.

import { Sensors } from "./sensors.js";

const [AUDIO, MOTION, FINISH] = new TextEncoder().encode("amf");
const MICROPHONE_ERRORS = {
  NotAllowedError: "The microphone is blocked. Allow it for this site in the browser's or the app's settings.",
  NotFoundError: "This device has no microphone.",
  NotReadableError: "Another app is using the microphone.",
};

export class Share {
  /** starting, listening, waiting (for other phones), counting, done or failed. */
  phase = "starting";
  /** From 0 to 1. */
  loudness = 0;
  sensors = new Sensors();

  #connection;
  #changed;
  #handler = null;
  #subscribed = null;
  #ended = new AbortController();

  /** Call it from a tap. `changed` is called whenever there is something new to show. */
  constructor(connection, areaId, changed) {
    this.#connection = connection;
    this.#changed = changed;
    this.#start(areaId).catch((error) => this.#fail(MICROPHONE_ERRORS[error.name] ?? error.message));
  }

  /** Stops listening, and has what was heard counted. */
  finish() {
    if (this.phase !== "listening") return;
    this.sensors.close();
    this.#send(FINISH, new Uint8Array());
    this.#set({ phase: "waiting" });
  }

  /** Stops, and withdraws whatever has not been counted yet. */
  close() {
    if (this.#ended.signal.aborted) return;
    this.#ended.abort();
    this.sensors.close();
    this.#connection.removeEventListener("disconnected", this.#disconnected);
    this.#subscribed?.then((unsubscribe) => unsubscribe()).catch(() => {});
  }

  async #start(areaId) {
    const { signal } = this.#ended;
    await this.sensors.open(
      (samples, readings) => this.#block(samples, readings),
      () => this.finish(),
    );
    signal.throwIfAborted();
    // A page that cannot be seen cannot show that it listens.
    document.addEventListener("visibilitychange", () => document.hidden && this.finish(), { signal });
    this.#connection.addEventListener("disconnected", this.#disconnected);
    const request = { type: "csi_rooms/people/share", area_id: areaId };
    this.#subscribed = this.#connection.subscribeMessage((event) => this.#take(event), request, { resubscribe: false });
    await this.#subscribed;
  }

  #take(event) {
    if (this.#ended.signal.aborted) return;
    if (event.phase === "joined") {
      this.#handler = event.handler;
    } else if (event.phase === "listening") {
      const phase = this.phase === "waiting" ? "waiting" : "listening";
      this.#set({ ...event, phase, endsAt: performance.now() + 1000 * event.seconds_left });
      if (document.hidden) this.finish();
    } else {
      if (event.phase === "counting") this.sensors.close();
      else this.close();
      this.#set(event);
    }
  }

  #block(samples, readings) {
    if (this.phase !== "listening") return;
    this.#send(AUDIO, samples);
    if (readings.length) this.#send(MOTION, readings);
    const power = samples.reduce((sum, sample) => sum + (sample / 32768) ** 2, 0) / samples.length;
    this.#set({ loudness: Math.max(0, Math.min(1, (10 * Math.log10(power) + 65) / 45)) });
  }

  #send(kind, numbers) {
    const message = new Uint8Array(2 + numbers.byteLength);
    message.set([this.#handler, kind]);
    message.set(new Uint8Array(numbers.buffer), 2);
    this.#connection.socket.send(message);
  }

  #disconnected = () => this.#fail();

  #fail(message = "The connection to Home Assistant was lost, and what this phone had shared was dropped.") {
    if (this.#ended.signal.aborted) return;
    this.close();
    this.#set({ phase: "failed", message });
  }

  #set(changes) {
    Object.assign(this, changes);
    this.#changed();
  }
}
