// The home as a picture: rooms with their devices, the doorways between them, and where there is movement.
// Rooms stand in the order of their names, so that nothing that is learned about them moves one.

import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";

import { areaIcon, byFloor, sortedAreas } from "../../common/areas.ts";
import { icon, type Content } from "../../common/controls.ts";
import type { Area } from "../../common/hass.ts";
import { allOf, t } from "../../common/localize.ts";
import type { Device } from "../api.ts";
import type { App } from "../app.ts";
import { readinessLine } from "../readiness.ts";
import { deviceChips } from "../rows.ts";

const CHIPS_AT_FIRST = 5;

function room(app: App, area: Area, devices: Device[], beside: Record<"after" | "below", Area | undefined>): Content {
  const { home, areaName } = app.model;
  const id = area.area_id;
  const moving = home.movement[id];
  const neighbours = home.adjoining
    .filter((pair) => pair.includes(id))
    .flat()
    .filter((other) => other !== id && other in app.hass.areas);
  const long = devices.length > CHIPS_AT_FIRST + 1;
  const all = !long || app.screen.toggled.has(`room ${id}`);
  let state = t("common.devices", { count: devices.length });
  if (moving !== undefined) state = t(moving === null ? "movement.no_signal" : moving ? "movement.on" : "movement.off");
  const doors = Object.entries(beside).filter(([, other]) => other && neighbours.includes(other.area_id));
  return html`<section class="room" ?data-moving=${moving} aria-label=${area.name}>
    <h3>
      <button type="button" aria-haspopup="dialog" @click=${() => app.sheets.open({ kind: "room", id })}>
        <span class="badge">${icon(moving ? "mdi:walk" : areaIcon(area))}</span>
        <span class="lines"><span>${area.name}</span><span class="quiet">${state}</span></span
        >${icon("mdi:chevron-right")}
      </button>
    </h3>
    ${readinessLine(home.readiness[id])}
    <div class="chips">
      ${deviceChips(app, all ? devices : devices.slice(0, CHIPS_AT_FIRST))}
      ${
        long
          ? html`<button type="button" class="chip more" aria-expanded=${all} @click=${() => app.toggle(`room ${id}`)}>
              ${all ? t("common.show_fewer") : t("common.more", { count: devices.length - CHIPS_AT_FIRST })}
            </button>`
          : nothing
      }
    </div>
    ${
      neighbours.length
        ? html`<p class="quiet next-to">${t("picture.next_to", { rooms: allOf(neighbours.map(areaName)) })}</p>`
        : nothing
    }
    ${doors.map(([side]) => html`<i class="door" data-side=${side}></i>`)}
  </section>`;
}

export function picture(app: App): Content {
  const members = Map.groupBy(app.model.devices, (device) => device.area);
  const floors = byFloor(app.hass, sortedAreas(app.hass));
  if (!floors.length) {
    return html`<section class="picture empty" aria-label=${t("picture.title")}>
      ${icon("mdi:floor-plan")}
      <p>${t("picture.empty")}</p>
    </section>`;
  }
  const columns = Math.min(app.screen.columns, Math.max(2, ...floors.map(([, areas]) => areas.length)));
  const plan = (areas: Area[]) =>
    repeat(
      areas,
      (area) => area.area_id,
      (area, index) =>
        room(app, area, members.get(area.area_id) ?? [], {
          after: (index + 1) % columns ? areas[index + 1] : undefined,
          below: areas[index + columns],
        }),
    );
  return html`<section class="picture" aria-labelledby="picture">
    <h2 id="picture">${t("picture.title")}</h2>
    ${floors.map(
      ([floor, areas]) => html`
        ${floors.length > 1 ? html`<p class="floor">${floor?.name ?? t("common.other_areas")}</p>` : nothing}
        <div class="plan" style="--columns: ${columns}">${plan(areas)}</div>
      `,
    )}
    <p class="legend" aria-hidden="true">
      <span><i class="swatch" data-owner="us"></i>${t("list.placed")}</span>
      <span><i class="swatch"></i>${t("picture.chosen")}</span>
    </p>
  </section>`;
}
