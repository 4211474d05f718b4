// The guided walk. Its state lives in the integration, so a locked screen or a reload shows the same step.

import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";

import { button, icon, meter, type Content } from "../../common/controls.ts";
import { allOf, t } from "../../common/localize.ts";
import type { Device, Walk } from "../api.ts";
import type { App } from "../app.ts";
import { silence } from "../explain.ts";
import { standing } from "../model.ts";
import { receiverNotices } from "../notices.ts";
import { questions } from "../overview/questions.ts";
import { areaPicker } from "../picker.ts";
import { deviceChips, rows } from "../rows.ts";
import { cancelButton, perform, ring, step } from "./parts.ts";

const RESPONDERS_SHOWN = 6;
const MIN_RESPONSE = 0.15;

const enter = (app: App, area: string) => app.commands.act("walk_room", { area_id: area });

function prepare(app: App, walk: Walk): Content {
  const expected = app.model.devices.filter((device) => !device.ignored && device.hearing !== "no_address");
  const missing = expected.filter((device) => !walk.heard.includes(device.id));
  const heard = expected.length - missing.length;
  const describe = (device: Device) => silence(device)?.brief ?? t("hearing.listening");
  return [
    step(
      t("walk.prepare"),
      html`
        ${ring(heard / (expected.length || 1), t("walk.heard"), heard, t("walk.heard_of", { total: expected.length }))}
        <p>${t(missing.length ? "walk.switch_on" : "walk.all_answer")} ${t("walk.keep_still")}</p>
        <div class="actions">
          ${cancelButton(app, walk)}
          ${button("filled", t("common.continue"), () => app.change({ walkPrepared: true }), { disabled: !heard })}
        </div>
      `,
    ),
    missing.length
      ? html`<section class="card">
          <h3 class="padded">${t("walk.not_heard")}</h3>
          ${rows(app, "missing", missing, { describe })}
        </section>`
      : nothing,
  ];
}

function pick(app: App, walk: Walk): Content {
  const last = walk.walked.at(-1);
  return step(
    last ? t("walk.room_done", { room: app.model.areaName(last) }) : t("common.which_room"),
    html`
      <p>${t(last ? "walk.next_room" : "walk.first_room")}</p>
      ${areaPicker(app, (area) => enter(app, area), { ticked: walk.walked, tick: t("walk.walked") })}
      <div class="actions">
        ${cancelButton(app, walk)}
        ${last ? button("filled", t("walk.finish", { count: walk.walked.length }), perform(app, "finish_walk")) : nothing}
      </div>
    `,
  );
}

function walking(app: App, walk: Walk): Content {
  const { model } = app;
  const left = model.secondsLeft;
  // A room that is left in its first half does not count, so until then a slip can be put right.
  const early = left > walk.seconds / 2 + 1;
  const fold = `change ${walk.area ?? ""}`;
  const changing = early && app.screen.toggled.has(fold);
  const change = (area: string) => {
    app.toggle(fold);
    return enter(app, area);
  };
  const response = (device: Device) => walk.responses[device.id] ?? 0;
  const strongest = model.devices
    .filter((device) => response(device) >= MIN_RESPONSE)
    .sort((one, other) => response(other) - response(one))
    .slice(0, RESPONDERS_SHOWN);
  return [
    step(
      t("walk.around", { room: model.areaName(walk.area) }),
      html`
        ${ring(1 - left / walk.seconds, t("walk.time"), left, t("walk.seconds_left", { count: left }))}
        <p>${t("walk.keep_moving")}</p>
        <div class="actions">
          ${cancelButton(app, walk)}
          ${button("plain", t("walk.wrong_room"), () => app.toggle(fold), { disabled: !early, expanded: changing })}
        </div>
        ${changing ? areaPicker(app, change, { ticked: [walk.area] }) : nothing}
      `,
    ),
    html`<section class="card responders" aria-labelledby="responding">
      <h3 id="responding">${t("walk.responding")}</h3>
      ${strongest.length ? nothing : html`<p class="quiet">${t("walk.responding.none")}</p>`}
      <ul>
        ${strongest.map(
          (device) =>
            html`<li>
              ${icon(model.deviceIcon(device))}<span class="name">${device.name}</span>${meter(response(device))}
            </li>`,
        )}
      </ul>
    </section>`,
  ];
}

function finishing(): Content {
  return step(
    t("walk.finishing"),
    html`<div class="spinner"></div>
      <p>${t("walk.finishing.text")}</p>`,
  );
}

function done(app: App, walk: Walk): Content {
  const { devices, areaName } = app.model;
  const found = Map.groupBy(devices, (device) => device.area);
  const total = walk.walked.reduce((sum, room) => sum + (found.get(room)?.length ?? 0), 0);
  const left = devices.filter((device) => ["waiting", "unheard"].includes(standing(device)));
  const outcome = (room: string) =>
    html`<section class="outcome" aria-label=${areaName(room)}>
      <h3>${areaName(room)}</h3>
      <div class="chips">
        ${
          found.has(room)
            ? deviceChips(app, found.get(room) ?? [])
            : html`<span class="quiet">${t("result.no_device")}</span>`
        }
      </div>
    </section>`;
  const counts = { devices: t("common.devices", { count: total }), count: walk.walked.length };
  return [
    step(
      total ? t("result.title", counts) : t("result.nothing"),
      html`
        ${walk.walked.map(outcome)}
        ${walk.again.length ? html`<p>${t("result.again", { rooms: allOf(walk.again.map(areaName)) })}</p>` : nothing}
        ${walk.walked.length === 1 && !total ? html`<p>${t("result.two_rooms")}</p>` : nothing}
        <div class="actions">
          ${button("plain", t("result.more"), perform(app, "start_walk"))}
          ${button("filled", t("common.done"), perform(app, "cancel_walk"))}
        </div>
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

const STEPS = { prepare, pick, walking, finishing, done };

/** The name of the step that is showing, if there is a walk. */
export function walkStep({ model: { walk }, screen }: App): keyof typeof STEPS | undefined {
  if (walk?.phase !== "ready") return walk?.phase;
  return screen.walkPrepared || walk.walked.length ? "pick" : "prepare";
}

export function walkView(app: App, walk: Walk): Content {
  const name = walkStep(app);
  return html`<div class="walk">${receiverNotices(app.model.home)}${keyed(name, name && STEPS[name](app, walk))}</div>`;
}
