// "Count with this phone": any member of the household can lend a microphone and an accelerometer to an area.

import { html, nothing, unsafeCSS, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";

import { sortedAreas } from "../common/areas.ts";
import { button, icon, meter, notice, toolbar, type Content } from "../common/controls.ts";
import { definePage, HassElement } from "../common/element.ts";
import { describeError } from "../common/errors.ts";
import { FocusKeeper } from "../common/focus.ts";
import { DOMAIN, type Area, type Hass } from "../common/hass.ts";
import { t } from "../common/localize.ts";
import { ignoreDoubleTaps } from "../common/taps.ts";
import controls from "../styles/controls.css";
import count from "../styles/count.css";
import { answer } from "./answer.ts";
import { Share, type Progress } from "./share.ts";

class CsiRoomsCount extends HassElement {
  static override styles = [unsafeCSS(controls), unsafeCSS(count)];

  @property({ type: Boolean }) narrow = false;
  @state() private areaId = new URLSearchParams(location.search).get("area");
  @state() private share?: Share;
  /** Why nothing can be counted now, if the integration knows that in advance. */
  @state() private obstacle?: string;
  @state() private pushAddress?: string;

  constructor() {
    super();
    new FocusKeeper(this);
    ignoreDoubleTaps(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#reset();
  }

  protected override hassChanged(last: Hass): boolean {
    return (["areas", "dockedSidebar", "connected"] as const).some((name) => this.hass[name] !== last[name]);
  }

  protected override willUpdate(changed: PropertyValues): void {
    const reconnected = (changed.get("hass") as Hass | undefined)?.connected === false;
    if (changed.has("loadedLanguage") || reconnected) void this.#check();
  }

  protected override render(): Content {
    const { share } = this;
    const view = share ? this.#progress(share) : this.#choice();
    return html`${toolbar(this, t("count.title"))}
      <main>${keyed(share?.progress.phase, view)}</main>`;
  }

  readonly #check = async (): Promise<void> => {
    this.obstacle = await this.hass.callWS({ type: `${DOMAIN}/people/check` }).then(
      () => undefined,
      (error: unknown) => describeError(this.hass, error),
    );
  };

  readonly #reset = (): void => {
    this.share?.close();
    this.share = undefined;
  };

  #progress(share: Share): Content {
    const { progress } = share;
    switch (progress.phase) {
      case "listening":
        return this.#listening(share, progress);
      case "done":
        return html`<section class="card centred">
          <div role="status">${answer(share.area.name, progress.count, progress.notes)}</div>
          ${button("tonal", t("count.again"), this.#reset)}
        </section>`;
      case "cancelled": {
        const kept = progress.kept === null ? "" : t("count.kept", { count: progress.kept });
        return this.#choice(notice("info", t("count.cancelled"), `${t("count.cancelled.text")} ${kept}`));
      }
      case "failed":
        return this.#choice(notice("error", t("error.title"), progress.message));
      default: {
        const phase = progress.phase === "waiting" && progress.phones === 1 ? "counting" : progress.phase;
        return html`<section class="card centred">
          <div class="spinner"></div>
          <h2 aria-live="polite">${t(`count.${phase}`)}</h2>
          <p class="quiet">${t(phase === "starting" ? "count.allow" : "count.microphone_off")}</p>
          ${button("plain", t("common.cancel"), share.cancel, { disabled: phase === "cancelling" })}
        </section>`;
      }
    }
  }

  #choice(outcome?: Content): Content {
    const areas = sortedAreas(this.hass);
    const area = this.hass.areas[this.areaId ?? ""];
    const start = () => (this.share = area && new Share(this.hass, area, () => this.requestUpdate()));
    const choice = (one: Area) =>
      html`<button
        type="button"
        class="choice"
        ?data-ticked=${one === area}
        aria-pressed=${one === area}
        @click=${() => (this.areaId = one.area_id)}
      >
        <span>${one.name}</span>
      </button>`;
    const disabled = !area || !isSecureContext || Boolean(this.obstacle);
    return html`
      ${
        this.obstacle
          ? notice("error", t("count.unavailable"), this.obstacle, button("plain", t("common.retry"), this.#check))
          : outcome
      }
      ${isSecureContext ? nothing : notice("warning", t("count.https"), t("count.https.text"))}
      <section class="card">
        <h2>${t("common.which_room")}</h2>
        ${areas.length ? html`<div class="chips">${areas.map(choice)}</div>` : html`<p>${t("count.no_areas")}</p>`}
        <p class="quiet">${t("count.explanation")}</p>
        ${button("filled", t("count.start"), start, { icon: "mdi:microphone", disabled })}
      </section>
      ${this.#sensorLogger(area)}
    `;
  }

  #sensorLogger(area: Area | undefined): Content {
    const fetchAddress = async () => {
      const request = { type: `${DOMAIN}/people/push_address` };
      const result = await this.hass.callWS<{ address: string }>(request).catch(() => undefined);
      this.pushAddress = result && new URL(result.address, location.origin).href;
    };
    return html`<details class="card" @toggle=${fetchAddress}>
      <summary>${t("count.logger")}</summary>
      <p class="quiet">${t("count.logger.text")}</p>
      ${
        area
          ? html`<code>${this.pushAddress && `${this.pushAddress}?area=${encodeURIComponent(area.area_id)}`}</code>`
          : html`<p>${t("count.logger.choose")}</p>`
      }
    </details>`;
  }

  #listening(share: Share, { endsAt, seconds, phones }: Extract<Progress, { endsAt: number }>): Content {
    const left = Math.max(0, Math.round((endsAt - performance.now()) / 1000));
    return html`<section class="card centred live">
      <div class="microphone" style="--loudness: ${share.loudness.toFixed(2)}">${icon("mdi:microphone")}</div>
      <h2 aria-live="polite">${t("count.listening", { room: share.area.name })}</h2>
      <p class="figure" role="timer">${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}</p>
      ${meter(1 - left / seconds)}
      <p class="quiet">
        ${t(share.sensors.hasMotion ? "count.sharing_both" : "count.sharing_microphone")}
        ${phones > 1 ? t("count.taking_part", { count: phones }) : nothing} ${t("count.keep_open")}
      </p>
      <div class="actions">
        ${button("plain", t("common.cancel"), share.cancel)} ${button("filled", t("count.stop"), share.finish)}
      </div>
    </section>`;
  }
}

definePage("csi-rooms-count", CsiRoomsCount);
