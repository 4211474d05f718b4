// What opens over the guided walk.

import { html, nothing } from "lit";

import { sortedAreas } from "../../common/areas.ts";
import { button, checkbox } from "../../common/controls.ts";
import type { Area } from "../../common/hass.ts";
import { allOf, t } from "../../common/localize.ts";
import type { Device } from "../api.ts";
import type { App } from "../app.ts";
import { areaPicker } from "../picker.ts";
import type { SheetContent } from "../sheets/sheets.ts";

export function endWalkSheet({ model, tour, sheets }: App): SheetContent {
  const keep = () => (model.walk ? sheets.open({ kind: "finish_walk" }) : tour.finish());
  return {
    title: t("walk.end"),
    icon: "mdi:walk",
    body: html`
      <p>
        ${t("walk.end.text", { rooms: allOf(tour.rooms.map(model.areaName)) })}
        ${model.lightCheck ? t("walk.end.lights") : nothing}
      </p>
      <div class="actions">
        ${model.walk ? button("plain", t("walk.end.forget"), tour.end) : nothing}
        ${button("filled", t("walk.end.keep"), keep)}
      </div>
    `,
  };
}

/** The answer decides whether devices are placed, or only suggested because they may lie in a room that was missed. */
export function finishWalkSheet({ hass, model, tour }: App): SheetContent {
  const walked = new Set([...tour.rooms, ...model.home.walked_rooms.map((room) => room.area)]);
  const others = sortedAreas(hass).filter((area) => !walked.has(area.area_id));
  return {
    title: t("finish.title"),
    icon: "mdi:home-search-outline",
    body: html`
      ${others.length ? html`<p>${t("finish.not_walked", { rooms: allOf(others.map((area) => area.name)) })}</p>` : nothing}
      <p class="quiet">${t("finish.text")}</p>
      <div class="actions even">
        ${button("tonal", t("finish.no"), () => tour.finish(false))}
        ${button("tonal", t("finish.yes"), () => tour.finish(true))}
      </div>
    `,
  };
}

export function mendRoomSheet(app: App, { area_id: id, name: room }: Area): SheetContent {
  const { tour } = app;
  const inside = tour.area === id;
  const attempt = (command: () => Promise<void>) => () => app.attempt(command);
  const canRedo = !tour.area && !tour.taken && (app.model.home.receiving || Boolean(tour.step));
  return {
    title: inside ? t("walk.wrong_room") : t("mend.title", { room }),
    icon: "mdi:pencil-outline",
    body: html`
      <h3>${t(inside ? "common.which_room" : "mend.rename")}</h3>
      ${areaPicker(app, (area) => tour.mend(id, area), { ticked: [id] })}
      ${
        inside
          ? nothing
          : html`<div class="actions">
              ${button(
                "plain",
                t("mend.drop"),
                attempt(() => tour.mend(id)),
                { icon: "mdi:delete-outline" },
              )}
              ${button(
                "tonal",
                t("mend.redo"),
                attempt(() => tour.enter(id, { redo: true })),
                { icon: "mdi:walk", disabled: !canRedo },
              )}
            </div>`
      }
    `,
  };
}

export function leaveOutSheet(app: App): SheetContent {
  const row = (device: Device) =>
    checkbox(device.name, device.never_flash, (excluded) =>
      app.attempt(() => app.commands.act("exclude_light", { device_id: device.id, excluded })),
    );
  return {
    title: t("lights.leave_out"),
    icon: "mdi:lightbulb-off-outline",
    body: html`
      <p class="quiet">${t("lights.leave_out.text")}</p>
      <div>${app.model.devices.filter((device) => device.can_flash && !device.ignored).map(row)}</div>
    `,
  };
}
