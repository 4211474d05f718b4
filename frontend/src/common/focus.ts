import type { LitElement, ReactiveController } from "lit";

const FOCUSABLE = "button:enabled, a[href], input, [tabindex]";

/** When a redraw removes the focused control, passes the focus to the nearest one that is left. */
export class FocusKeeper implements ReactiveController {
  #nearby: (Element | null)[] = [];

  constructor(private readonly host: LitElement) {
    host.addController(this);
  }

  hostUpdate(): void {
    this.#nearby = [];
    for (let node = this.host.shadowRoot?.activeElement; node; node = node.parentElement) {
      this.#nearby.push(node, node.nextElementSibling, node.previousElementSibling);
    }
  }

  hostUpdated(): void {
    const focused = this.host.shadowRoot?.activeElement;
    if (focused && !focused.matches(":disabled")) return;
    for (const node of this.#nearby) {
      const control = node?.isConnected && (node.matches(FOCUSABLE) ? node : node.querySelector(FOCUSABLE));
      if (control instanceof HTMLElement) {
        control.focus({ preventScroll: true });
        return;
      }
    }
  }
}
