// The one dialog that opens over the panel. It is an entry in the browser's history, so that Back closes it.

import { html, nothing, type LitElement, type ReactiveController } from "lit";
import { keyed } from "lit/directives/keyed.js";

import { icon, notice, type Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";

export type Shown =
  | { kind: "device" | "room" | "mend_room"; id: string }
  | { kind: "group"; id: number }
  | { kind: "recording" | "selection" | "end_walk" | "finish_walk" | "leave_out" };

export interface SheetContent {
  title: string;
  icon: string;
  subtitle?: string;
  /** A button beside the title. */
  action?: Content;
  body: Content;
}

const inHistory = () => (history.state as { csiRoomsSheet?: Shown } | null)?.csiRoomsSheet;

export class Sheets implements ReactiveController {
  shown?: Shown;
  #error?: string;
  #hasContent = false;
  /** Whether we have asked the browser to go back, which it does a moment later. */
  #leaving = false;

  constructor(private readonly host: LitElement) {
    host.addController(this);
  }

  hostConnected(): void {
    window.addEventListener("popstate", this.#navigated);
  }

  hostDisconnected(): void {
    window.removeEventListener("popstate", this.#navigated);
    this.shown = undefined;
    this.#dialog?.close();
  }

  hostUpdated(): void {
    const dialog = this.#dialog;
    if (this.#hasContent) {
      if (!dialog?.open) dialog?.showModal();
    } else {
      if (this.shown) this.close();
      dialog?.close();
    }
  }

  open(shown: Shown): void {
    this.#show(shown);
    if (!this.#leaving) history[inHistory() ? "replaceState" : "pushState"]({ csiRoomsSheet: shown }, "");
  }

  readonly close = (): void => {
    if (this.shown && inHistory() && !this.#leaving) {
      this.#leaving = true;
      history.back();
    }
    this.#show(undefined);
  };

  showError(message: string | undefined): void {
    this.#error = message;
    this.host.requestUpdate();
  }

  /** Without `content`, the sheet closes: what it showed is gone. */
  render(content: SheetContent | undefined): Content {
    this.#hasContent = Boolean(content);
    // A press on the dialog itself, and not on its content, is a press on the backdrop.
    const pressed = (event: Event) => {
      if (event.target === event.currentTarget) this.close();
    };
    const closed = () => {
      if (!this.#dialog?.open) this.close();
    };
    return html`<dialog aria-labelledby="sheet" @close=${closed} @click=${pressed}>
      ${content ? keyed(this.shown, this.#frame(content)) : nothing}
    </dialog>`;
  }

  #frame(content: SheetContent): Content {
    return html`
      <div class="head">
        <span class="badge">${icon(content.icon)}</span>
        <div class="lines">
          <h2 id="sheet">${content.title}</h2>
          <span class="quiet">${content.subtitle}</span>
        </div>
        ${content.action}
        <button type="button" class="round" aria-label=${t("common.close")} autofocus @click=${this.close}>
          ${icon("mdi:close")}
        </button>
      </div>
      ${this.#error ? notice("error", t("error.title"), this.#error) : nothing}
      <div class="body">${content.body}</div>
    `;
  }

  get #dialog(): HTMLDialogElement | null | undefined {
    return this.host.shadowRoot?.querySelector("dialog");
  }

  #show(shown: Shown | undefined): void {
    this.shown = shown;
    this.showError(undefined);
  }

  readonly #navigated = (): void => {
    const openedMeanwhile = this.#leaving && this.shown;
    this.#leaving = false;
    if (openedMeanwhile) this.open(openedMeanwhile);
    else this.#show(inHistory());
  };
}
