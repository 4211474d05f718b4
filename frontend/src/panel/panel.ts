// The element that Home Assistant shows in the sidebar. It holds what is open on screen, and picks the view.

import { html, nothing, unsafeCSS, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";

import { ScreenAwake } from "../common/awake.ts";
import { icon, iconButton, notice, spinner, toolbar, type Content } from "../common/controls.ts";
import { definePage, HassElement } from "../common/element.ts";
import { describeError } from "../common/errors.ts";
import { FocusKeeper } from "../common/focus.ts";
import { DOMAIN, fire, type Hass } from "../common/hass.ts";
import { t } from "../common/localize.ts";
import { Subscription } from "../common/subscription.ts";
import { ignoreDoubleTaps } from "../common/taps.ts";
import controls from "../styles/controls.css";
import frame from "../styles/frame.css";
import overviewStyles from "../styles/overview.css";
import plots from "../styles/plots.css";
import walk from "../styles/walk.css";
import type { Step, Update } from "./api.ts";
import { PANEL_URL, RECEIVERS_URL, SETTINGS_URL, type App, type Screen } from "./app.ts";
import { takeBack } from "./choices.ts";
import { Commands } from "./commands.ts";
import { Live } from "./live.ts";
import { Model } from "./model.ts";
import { settingsLink } from "./notices.ts";
import { overview } from "./overview/overview.ts";
import { receiversView } from "./receivers/receivers.ts";
import { sheetContent } from "./sheets/content.ts";
import { Sheets } from "./sheets/sheets.ts";
import { Tour } from "./walk/tour.ts";
import { walkView } from "./walk/walk.ts";

/** Often enough that the walk's countdown skips no second. */
const TICK_MS = 250;
/** Long enough to read what happened and reach for Undo. */
const UNDO_TOAST_MS = 8000;
/** The panel's widths, in pixels, from which one more room fits beside the first. */
const COLUMN_WIDTHS = [480, 760, 1400, 1700];
const SHOWN_OF_HASS = ["areas", "floors", "entities", "dockedSidebar", "connected"] as const;

class CsiRoomsPanel extends HassElement implements App {
  static override styles = [controls, frame, overviewStyles, plots, walk].map(unsafeCSS);

  @property({ type: Boolean }) narrow = false;
  @property({ attribute: false }) route?: { path: string };
  @state() screen: Screen = { search: "", toggled: new Set(), columns: 1 };

  readonly model = new Model(this);
  readonly commands = new Commands(this);
  readonly sheets = new Sheets(this);
  readonly tour: Tour = new Tour(this);
  readonly live: Live = new Live(this, () => this.#showsReceivers);

  #moment?: string;
  #tick?: number;
  #awake = new ScreenAwake();
  #resizing = new ResizeObserver(() => {
    const columns = 1 + COLUMN_WIDTHS.filter((width) => this.clientWidth >= width).length;
    if (columns !== this.screen.columns) this.change({ columns });
  });

  constructor() {
    super();
    new FocusKeeper(this);
    new Subscription<Update>(
      this,
      () => ({ type: `${DOMAIN}/subscribe` }),
      (update) => this.model.take(update),
    );
    ignoreDoubleTaps(this);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizing.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizing.disconnect();
    this.#awake.set(false);
  }

  change(changes: Partial<Screen>): void {
    this.screen = { ...this.screen, ...changes };
  }

  toggle(name: string): void {
    const toggled = new Set(this.screen.toggled);
    if (!toggled.delete(name)) toggled.add(name);
    this.change({ toggled });
  }

  async attempt(command: () => Promise<unknown>, done?: string): Promise<boolean> {
    this.sheets.showError(undefined);
    try {
      await command();
    } catch (error) {
      const message = await describeError(this.hass, error);
      if (this.sheets.shown) this.sheets.showError(message);
      else this.#notify(message);
      return false;
    }
    if (done && !this.sheets.shown) this.#notify(done);
    return true;
  }

  async decide(action: string, data: object, done: string): Promise<void> {
    const { step_id: step } = await this.commands.ask<Step>(action, data);
    this.sheets.close();
    this.change({ selected: undefined });
    const undo = step && { text: t("choice.undo"), action: () => takeBack(this, step) };
    this.#notify(done, undo ? { action: undo, duration: UNDO_TOAST_MS } : {});
  }

  protected override hassChanged(last: Hass): boolean {
    return SHOWN_OF_HASS.some((name) => this.hass[name] !== last[name]);
  }

  protected override render(): Content {
    const running = this.model.status === "running";
    return html`
      ${this.tour.step ? toolbar(this, t("walk.title")) : toolbar(this, "CSI Rooms", running ? this.#tools() : nothing)}
      <main>${this.#view()}</main>
      ${this.sheets.render(running ? sheetContent(this) : undefined)}
    `;
  }

  protected override updated(changed: PropertyValues): void {
    super.updated(changed);
    // A scan can go on for longer than a phone waits for a touch.
    this.#awake.set(this.isConnected && this.tour.step === "room" && Boolean(this.tour.lights));
    clearTimeout(this.#tick);
    if (this.tour.step === "room" && this.isConnected) {
      this.#tick = window.setTimeout(() => this.requestUpdate(), TICK_MS);
    }
    // The walk marks the element that says what to do now. When that changes, it is announced and brought into view.
    const prompt = this.renderRoot.querySelector<HTMLElement>("[data-prompt]");
    const [last, now] = [this.#moment, prompt?.dataset.prompt];
    this.#moment = now;
    if (now === last) return;
    if (last && now) fire(this, "haptic", "light");
    this.scrollIntoView();
    prompt?.focus({ preventScroll: true });
  }

  /** With an id, each message replaces the last, so that there is only ever one Undo on screen. */
  #notify(message: string, options: object = {}): void {
    fire(this, "hass-notification", { id: DOMAIN, message, ...options });
  }

  get #showsReceivers(): boolean {
    return this.route?.path === "/receivers" && !this.tour.step;
  }

  #view(): Content {
    const { status } = this.model;
    if (status === "connecting") return spinner();
    if (status === "stopped") return notice("warning", t("stopped.title"), t("stopped.text"), settingsLink());
    if (this.tour.step) return walkView(this, this.tour.step);
    const tab = (url: string, label: string, current: boolean) =>
      html`<a href=${url} aria-current=${current ? "page" : "false"}>${label}</a>`;
    return html`
      <nav class="tabs" aria-label="CSI Rooms">
        ${tab(PANEL_URL, t("picker.rooms"), !this.#showsReceivers)}
        ${tab(RECEIVERS_URL, t("receivers.title"), this.#showsReceivers)}
      </nav>
      ${this.#showsReceivers ? receiversView(this) : overview(this)}
    `;
  }

  #tools(): Content {
    const regroup = () => this.attempt(() => this.commands.act("regroup"), t("tools.regrouped"));
    return html`
      <span aria-busy=${this.model.home.grouping}>${iconButton("mdi:refresh", t("tools.regroup"), regroup)}</span>
      ${iconButton("mdi:download", t("recording.title"), () => this.sheets.open({ kind: "recording" }))}
      <a class="round" href=${SETTINGS_URL} title=${t("common.settings")} aria-label=${t("common.settings")}>
        ${icon("mdi:cog")}
      </a>
    `;
  }
}

definePage("csi-rooms-panel", CsiRoomsPanel);
