// Between two rooms: pick the next, or finish. Below are the rooms that are done, the latest first.

import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { until } from "lit/directives/until.js";

import { button, notice, type Content } from "../../common/controls.ts";
import { describeError } from "../../common/errors.ts";
import { allOf, t } from "../../common/localize.ts";
import type { App } from "../app.ts";
import { areaPicker } from "../picker.ts";
import { deviceChips } from "../rows.ts";
import { cancelButton, roomOutcome, step } from "./parts.ts";

function found(app: App, area: string): Content {
  const { model } = app;
  const check = model.lightCheck;
  const remark = (key: "lights.not_here" | "lights.unavailable", ids: string[] = []) => {
    const names = allOf(model.devicesOf(ids).map((device) => device.name));
    return names && check?.area === area ? html`<p class="quiet">${t(key, { names })}</p>` : nothing;
  };
  return html`
    <div class="chips">${deviceChips(app, model.devicesOf(app.tour.found(area)))}</div>
    ${remark("lights.not_here", check?.not_here)} ${remark("lights.unavailable", check?.unavailable)}
  `;
}

function failure({ hass, model }: App): Content {
  const error = model.lightCheck?.error;
  if (!error) return nothing;
  const refusal = { translation_key: error.key, translation_placeholders: error.placeholders };
  return notice("error", t("error.title"), html`${guard([error.key], () => until(describeError(hass, refusal)))}`);
}

export function pick(app: App): Content {
  const { model, tour } = app;
  const { rooms } = tour;
  const last = rooms.at(-1);
  const placing = model.device(tour.plan.placing ?? "");
  const spoiled = model.walk?.interrupted.filter((area) => !rooms.includes(area)).map(model.areaName) ?? [];
  const advice = placing
    ? t(last ? "place.next_room" : "place.first_room", { name: placing.name })
    : t(last ? "walk.next_room" : "walk.first_room");
  const finish = () => (model.walk && !placing ? app.sheets.open({ kind: "finish_walk" }) : tour.finish());
  const marks = { ticked: rooms, tick: t("walk.walked"), likely: placing?.candidates.slice(0, 2) };
  return [
    step(
      last && !spoiled.length ? t("walk.room_done", { room: model.areaName(last) }) : t("common.which_room"),
      html`
        ${spoiled.length ? notice("warning", t("walk.interrupted", { rooms: allOf(spoiled) }), t("walk.interrupted.text")) : nothing}
        ${failure(app)}
        <p>${advice}</p>
        ${areaPicker(app, (area) => tour.enter(area), marks)}
        <div class="actions">
          ${cancelButton(app)} ${last ? button("filled", t("walk.finish", { count: rooms.length }), finish) : nothing}
        </div>
      `,
    ),
    last
      ? html`<div class="card outcomes">
          ${rooms.toReversed().map((area) => roomOutcome(app, area, found(app, area)))}
        </div>`
      : nothing,
  ];
}
