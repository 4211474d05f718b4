/** Phones take two taps within about 300 ms and a fingertip of each other for a double tap. */
const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 24;

/**
 * Drops the second half of a double tap. The first has often changed the screen by then, so the second would press
 * whatever has come to lie under the finger: the next row's Accept, or the next step's Cancel.
 */
export function ignoreDoubleTaps(page: HTMLElement): void {
  let last: MouseEvent | undefined;
  const filter = (tap: MouseEvent) => {
    // A press by keyboard has no position, and a label passes its own tap on to its field.
    if (!tap.detail || tap.timeStamp === last?.timeStamp) return;
    if (
      last &&
      tap.timeStamp - last.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(tap.clientX - last.clientX, tap.clientY - last.clientY) < DOUBLE_TAP_PIXELS
    ) {
      tap.stopPropagation();
      tap.preventDefault();
    } else {
      last = tap;
    }
  };
  page.addEventListener("click", filter, { capture: true });
}
