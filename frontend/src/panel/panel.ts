// The element that Home Assistant shows in the sidebar. It holds what is open on screen, and picks the view.

import { html, nothing, unsafeCSS, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";

import { icon, iconButton, notice, toolbar, type Content } from "../common/controls.ts";
import { definePage, HassElement } from "../common/element.ts";
import { describeError } from "../common/errors.ts";
import { FocusKeeper } from "../common/focus.ts";
import { DOMAIN, fire, type Hass } from "../common/hass.ts";
import { t } from "../common/localize.ts";
import { Subscription } from "../common/subscription.ts";
import { ignoreDoubleTaps } from "../common/taps.ts";
import controls from "../styles/controls.css";
import views from "../styles/views.css";
import type { Update } from "./api.ts";
import { SETTINGS_URL, type App, type Screen } from "./app.ts";
import { Commands } from "./commands.ts";
import { Model } from "./model.ts";
import { settingsLink } from "./notices.ts";
import { overview } from "./overview/overview.ts";
import { sheetContent } from "./sheets/content.ts";
import { Sheets } from "./sheets/sheets.ts";
import { walkStep, walkView } from "./walk/walk.ts";

/** Often enough that the walk's countdown skips no second. */
const TICK_MS = 250;
/** The panel's widths, in pixels, from which one more room fits beside the first two. */
const COLUMN_WIDTHS = [700, 1400, 1700];
const SHOWN_OF_HASS = ["areas", "floors", "entities", "dockedSidebar", "connected"] as const;

class CsiRoomsPanel extends HassElement implements App {
  static override styles = [unsafeCSS(controls), unsafeCSS(views)];

  @property({ type: Boolean }) narrow = false;
  @state() screen: Screen = { search: "", toggled: new Set(), walkPrepared: false, columns: 2 };

  readonly model = new Model(this);
  readonly commands = new Commands(this);
  readonly sheets = new Sheets(this);

  #step?: string;
  #tick?: number;
  #resizing = new ResizeObserver(() => {
    const columns = 2 + COLUMN_WIDTHS.filter((width) => this.clientWidth >= width).length;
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
      else fire(this, "hass-notification", { message });
      return false;
    }
    if (done && !this.sheets.shown) fire(this, "hass-notification", { message: done });
    return true;
  }

  protected override hassChanged(last: Hass): boolean {
    return SHOWN_OF_HASS.some((name) => this.hass[name] !== last[name]);
  }

  protected override render(): Content {
    const running = this.model.status === "running";
    return html`
      ${this.model.walk ? toolbar(this, t("walk.title")) : toolbar(this, "CSI Rooms", running ? this.#tools() : nothing)}
      <main>${this.#view()}</main>
      ${this.sheets.render(running ? sheetContent(this) : undefined)}
    `;
  }

  protected override updated(changed: PropertyValues): void {
    super.updated(changed);
    const [last, now] = [this.#step, walkStep(this)];
    this.#step = now;
    clearTimeout(this.#tick);
    if (now === "walking" && this.isConnected) this.#tick = window.setTimeout(() => this.requestUpdate(), TICK_MS);
    if (now === last) return;
    if (!now) this.change({ walkPrepared: false });
    if (last === "walking") fire(this, "haptic", "success");
    this.scrollIntoView();
    this.renderRoot.querySelector<HTMLElement>("[data-step]")?.focus({ preventScroll: true });
  }

  #view(): Content {
    const { status, walk } = this.model;
    if (status === "connecting") {
      return html`<div class="spinner" role="progressbar" aria-label=${t("common.loading")}></div>`;
    }
    if (status === "stopped") return notice("warning", t("stopped.title"), t("stopped.text"), settingsLink());
    return walk ? walkView(this, walk) : overview(this);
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
