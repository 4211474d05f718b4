// After the walk: each room's devices, what needs an answer, and what is left. No device is listed twice.

import { html, nothing } from "lit";

import { button, type Content } from "../../common/controls.ts";
import { allOf, t } from "../../common/localize.ts";
import type { App } from "../app.ts";
import { questions } from "../overview/questions.ts";
import { readinessLine } from "../readiness.ts";
import { deviceChips, rows } from "../rows.ts";
import { roomOutcome, step } from "./parts.ts";

export function result(app: App): Content {
  const { model, tour } = app;
  const { rooms } = tour;
  const actions = html`<div class="actions">
    ${button("plain", t("result.more"), tour.resume)} ${button("filled", t("common.done"), tour.end)}
  </div>`;

  const placing = model.device(tour.plan.placing ?? "");
  if (placing) {
    const { name, area } = placing;
    const heading = area ? t("done.chosen", { name, count: 1, room: model.areaName(area) }) : t("ask.title", { name });
    return step(heading, [rows(app, "placing", [placing]), actions]);
  }

  const settled = Map.groupBy(model.withStanding("placed", "chosen"), (device) => device.area);
  const total = rooms.reduce((sum, room) => sum + (settled.get(room)?.length ?? 0), 0);
  const left = model.withStanding("flashable", "waiting", "unheard", "manual");
  const again = model.walk?.again.map(model.areaName) ?? [];
  const outcome = (room: string) => {
    const devices = settled.get(room);
    const chips = devices ? deviceChips(app, devices) : html`<span class="quiet">${t("result.no_device")}</span>`;
    return roomOutcome(
      app,
      room,
      html`${readinessLine(model.home.readiness[room])}
        <div class="chips">${chips}</div>`,
    );
  };
  const counts = { devices: t("common.devices", { count: total }), count: rooms.length };
  return [
    step(
      total ? t("result.title", counts) : t("result.nothing"),
      html`
        <div>${rooms.map(outcome)}</div>
        ${again.length ? html`<p>${t("result.again", { rooms: allOf(again) })}</p>` : nothing}
        ${model.walk && rooms.length === 1 && !total ? html`<p>${t("result.two_rooms")}</p>` : nothing} ${actions}
      `,
    ),
    questions(app),
    left.length
      ? html`<section class="card">
          <h3 class="padded">${t("result.left")}</h3>
          ${rows(app, "left", left)}
        </section>`
      : nothing,
  ];
}
