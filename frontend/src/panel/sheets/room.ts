// One area: whether "turn off the light" works there, its devices as a whole, its walk and its movement sensor.

import { html, nothing } from "lit";

import { areaIcon } from "../../common/areas.ts";
import { button, notice, type Content } from "../../common/controls.ts";
import type { Area } from "../../common/hass.ts";
import { allOf, language, t } from "../../common/localize.ts";
import type { Readiness } from "../api.ts";
import type { App } from "../app.ts";
import { acceptAll, setArea, undoAll } from "../choices.ts";
import { link } from "../notices.ts";
import { deviceChips } from "../rows.ts";
import { movementSettings } from "./movement.ts";
import type { SheetContent } from "./sheets.ts";

const EXPOSE_URL = "/config/voice-assistants/expose";

function missing(app: App, area: string, readiness: Readiness): Content {
  const spare = app.model.devices.filter((device) => device.satellite && !device.area && !device.ignored);
  const unexposed = readiness.unexposed.map((id) => app.hass.states[id]?.attributes.friendly_name ?? id);
  const satellite = (device: (typeof spare)[number]) =>
    button("tonal", device.name, () => app.attempt(() => setArea(app, [device], area)), { icon: "mdi:microphone" });
  return [
    readiness.missing.includes("satellite")
      ? html`${notice("info", t("ready.no_satellite"), t(spare.length ? "room.spare_satellite" : "room.no_satellite"))}
        ${spare.length ? html`<div class="actions start">${spare.map(satellite)}</div>` : nothing}`
      : nothing,
    readiness.missing.includes("light") ? notice("info", t("ready.no_light"), t("room.no_light")) : nothing,
    unexposed.length
      ? notice(
          "warning",
          t("ready.unexposed", { count: unexposed.length }),
          t("room.unexposed", { names: allOf(unexposed) }),
          link(EXPOSE_URL, t("room.expose")),
        )
      : nothing,
  ];
}

function devices(app: App, area: string): Content {
  const suggested = app.model.withStanding("suggested").filter((device) => device.suggested === area);
  const placed = app.model.withStanding("placed").filter((device) => device.area === area);
  return [
    suggested.length
      ? html`<h3>${t("suggestions.title")}</h3>
          <div class="chips">${deviceChips(app, suggested)}</div>
          <div class="actions">${acceptAll(app, suggested)}</div>`
      : nothing,
    placed.length
      ? html`<h3>${t("list.placed")}</h3>
          <div class="chips">${deviceChips(app, placed)}</div>
          <div class="actions">${undoAll(app, placed)}${acceptAll(app, placed)}</div>`
      : nothing,
  ];
}

function walked(app: App, area: string): Content {
  const last = app.model.home.walked_rooms.findLast((room) => room.area === area);
  if (!last) return nothing;
  const date = new Date(last.start * 1000).toLocaleDateString(language(), { dateStyle: "medium" });
  return html`<div class="foot">
    <span class="lines">${t("room.walked", { date })}</span>
    ${button("plain", t("mend.open"), () => app.sheets.open({ kind: "mend_room", id: area }))}
  </div>`;
}

export function roomSheet(app: App, area: Area): SheetContent {
  const id = area.area_id;
  const readiness = app.model.home.readiness[id];
  return {
    title: area.name,
    icon: areaIcon(area),
    subtitle: t("common.devices", { count: app.model.devices.filter((device) => device.area === id).length }),
    body: html`
      <p>${readiness?.works ? t("room.works", { count: readiness.lights }) : t("room.does_not_work")}</p>
      ${readiness && missing(app, id, readiness)} ${devices(app, id)} ${movementSettings(app, id)} ${walked(app, id)}
    `,
  };
}
