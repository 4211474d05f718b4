// The dashboard card: the rooms with their live movement, by floor. It reads nothing but the movement sensors'
// states, which Home Assistant has already filtered for the viewer, so it can show no device and no address.

import type { HassEntityState } from "home-assistant-js-websocket";
import { html, nothing, unsafeCSS } from "lit";
import { state } from "lit/decorators.js";

import { areaIcon, byFloor, sortedAreas } from "../common/areas.ts";
import { icon, type Content } from "../common/controls.ts";
import { HassElement } from "../common/element.ts";
import { DOMAIN, fire, type Area, type EntityEntry, type Hass } from "../common/hass.ts";
import { setLanguage, t } from "../common/localize.ts";
import styles from "../styles/card.css";

const TYPE = "csi-rooms-card";
const ROOMS_PER_ROW = 2;

interface Config {
  title?: string;
  /** Without `floors` and `areas`, every room is shown. With them, the rooms that either names. */
  floors?: string[];
  areas?: string[];
  hide_still?: boolean;
}

const FORM = [
  { name: "title", selector: { text: {} } },
  { name: "floors", selector: { floor: { multiple: true } } },
  { name: "areas", selector: { area: { multiple: true } } },
  { name: "hide_still", selector: { boolean: {} } },
] as const;

function assertConfig(config: Config): void {
  for (const name of ["floors", "areas"] as const) {
    if (!Array.isArray(config[name] ?? [])) throw new Error(t("card.not_a_list", { name }));
  }
}

class CsiRoomsCard extends HassElement {
  static override styles = unsafeCSS(styles);

  @state() private config: Config = {};
  #entities?: Hass["entities"];
  #sensors: EntityEntry[] = [];

  /** Home Assistant draws the visual editor from this. */
  static getConfigForm() {
    return {
      schema: FORM,
      assertConfig,
      computeLabel: ({ name }: (typeof FORM)[number]) => t(`card.form.${name}`),
      computeHelper: ({ name }: (typeof FORM)[number]) => (name === "areas" ? t("card.form.help") : undefined),
    };
  }

  setConfig(config: Config): void {
    assertConfig(config);
    this.config = config;
  }

  getCardSize(): number {
    return 1 + Math.ceil(this.#sensors.length / ROOMS_PER_ROW);
  }

  getGridOptions() {
    return { columns: 12, min_columns: 6 };
  }

  protected override hassChanged(last: Hass): boolean {
    const { hass } = this;
    return (
      (["entities", "areas", "floors"] as const).some((name) => hass[name] !== last[name]) ||
      this.#sensors.some(({ entity_id: id }) => hass.states[id] !== last.states[id])
    );
  }

  protected override willUpdate(): void {
    if (this.#entities === this.hass.entities) return;
    this.#entities = this.hass.entities;
    this.#sensors = Object.values(this.#entities).filter(
      (entity) => entity.platform === DOMAIN && entity.translation_key === "movement" && !entity.hidden,
    );
  }

  protected override render(): Content {
    const { title, floors = [], areas = [], hide_still: hideStill } = this.config;
    const sensors = new Map(this.#sensors.map((sensor) => [sensor.area_id, this.hass.states[sensor.entity_id]]));
    const chosen = (area: Area) =>
      floors.length + areas.length === 0 || areas.includes(area.area_id) || floors.includes(area.floor_id ?? "");
    const watched = sortedAreas(this.hass).filter((area) => sensors.get(area.area_id) && chosen(area));
    const shown = watched.filter((area) => !hideStill || sensors.get(area.area_id)?.state === "on");
    const headings = byFloor(this.hass, watched).length > 1;
    return html`<ha-card .header=${title}>
      <div class="content ${title ? "titled" : ""}">
        ${shown.length ? nothing : html`<p>${t(watched.length ? "card.all_still" : "card.empty")}</p>`}
        ${byFloor(this.hass, shown).map(
          ([floor, rooms]) => html`
            ${headings ? html`<h2>${floor?.name ?? t("common.other_areas")}</h2>` : nothing}
            <ul>
              ${rooms.map((area) => this.#room(area, sensors.get(area.area_id)))}
            </ul>
          `,
        )}
      </div>
    </ha-card>`;
  }

  #room(area: Area, sensor: HassEntityState | undefined): Content {
    const state = sensor?.state === "on" || sensor?.state === "off" ? sensor.state : "no_signal";
    const open = () => fire(this, "hass-more-info", { entityId: sensor?.entity_id });
    return html`<li>
      <button type="button" data-state=${state} aria-haspopup="dialog" @click=${open}>
        <span class="badge">${icon(state === "on" ? "mdi:walk" : areaIcon(area))}</span>
        <span class="lines"><strong>${area.name}</strong><span>${t(`movement.${state}`)}</span></span>
      </button>
    </li>`;
  }
}

/** Defines the card and offers it in the card picker. A tab that has an older release's card keeps that until reloaded. */
export async function registerCard(): Promise<void> {
  if (customElements.get(TYPE)) return;
  customElements.define(TYPE, CsiRoomsCard);
  const page = window as { customCards?: object[] };
  (page.customCards ??= []).push({
    type: TYPE,
    preview: true,
    get name() {
      return t("card.name");
    },
    get description() {
      return t("card.description");
    },
  });
  // The picker names the card before any card has been told the user's language.
  const follow = () => setLanguage(document.documentElement.lang || "en");
  new MutationObserver(() => void follow()).observe(document.documentElement, { attributeFilter: ["lang"] });
  await follow();
}
