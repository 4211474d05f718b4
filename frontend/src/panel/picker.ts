// Picks an area in one tap, or creates one.

import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";

import { sortedAreas, usualRooms } from "../common/areas.ts";
import { icon, oneField, type Content } from "../common/controls.ts";
import type { Area } from "../common/hass.ts";
import { byName, t } from "../common/localize.ts";
import type { App } from "./app.ts";

interface Marks {
  /** Areas that get a tick, and the word that a screen reader says for it. */
  ticked?: (string | null)[];
  tick?: string;
  /** Areas that stand out. */
  likely?: (string | null)[];
}

/** Areas keep their order whatever their marks, so that none moves from under a finger. */
export function areaPicker(
  app: App,
  pick: (areaId: string) => Promise<unknown>,
  { ticked = [], tick = t("picker.chosen"), likely = [] }: Marks = {},
): Content {
  const areas = sortedAreas(app.hass);
  const usual = usualRooms();
  const missing = usual.filter((name) => !areas.some((area) => byName(area, { name }) === 0));
  const create = (name: string) => app.attempt(async () => pick(await app.commands.ensureArea(name)));

  const existing = ({ area_id: id, name, icon: own }: Area) => {
    const isTicked = ticked.includes(id);
    const symbol = isTicked ? "mdi:check" : own;
    return html`<button
      type="button"
      class="choice"
      ?data-ticked=${isTicked}
      ?data-likely=${likely.includes(id)}
      @click=${() => app.attempt(() => pick(id))}
    >
      ${symbol ? icon(symbol) : nothing}<span>${name}</span>
      ${isTicked ? html`<span class="unseen">(${tick})</span>` : nothing}
      ${!isTicked && likely.includes(id) ? html`<small>${t("picker.likely")}</small>` : nothing}
    </button>`;
  };
  const offered = (name: string) =>
    html`<button
      type="button"
      class="choice new"
      aria-label=${t("picker.create", { name })}
      @click=${() => create(name)}
    >
      ${icon("mdi:plus")}${name}
    </button>`;

  return html`<div class="picker" role="group" aria-label=${t("picker.rooms")}>
    <div class="chips">
      ${repeat(areas, (area) => area.area_id, existing)}
      ${repeat(areas.length < usual.length ? missing : [], (name) => name, offered)}
    </div>
    ${oneField({ label: t("picker.name"), placeholder: t("picker.another"), verb: t("picker.add") }, create)}
  </div>`;
}
