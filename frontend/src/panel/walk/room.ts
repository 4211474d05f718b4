// In a room: the light check's one big button and its questions, and the time and the responses of the radio's walk.

import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";

import { button, icon, meter, type Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { Device, LightCheck, LightQuestion, Walk } from "../api.ts";
import type { App } from "../app.ts";
import { cancelButton, ring, step } from "./parts.ts";

const RESPONDERS_SHOWN = 6;
/** Weaker responses than this are noise. */
const MIN_RESPONSE = 0.15;

function scanning({ tour }: App, { area, kind, done, total, taps }: LightCheck): Content {
  // A tap's time says which light is meant, so it is sent when the finger lands. A key press has no pointerdown.
  const pressed = (event: MouseEvent) => {
    if (!event.detail) tour.tap();
  };
  return html`
    <p id="instruction">${t(`lights.scan.${kind}`)}</p>
    <button
      type="button"
      class="tap"
      data-prompt="scanning ${area}"
      aria-describedby="step instruction"
      @pointerdown=${tour.tap}
      @click=${pressed}
    >
      ${icon(kind === "light" ? "mdi:lightbulb-on" : "mdi:bell-ring")}${t(`lights.tap.${kind}`)}
    </button>
    <div class="progress">
      ${meter(done / (total || 1))}
      <span class="quiet">${t("lights.progress", { done, total })} · ${t("lights.taps", { count: taps })}</span>
    </div>
  `;
}

function ask(id: string, text: string, hint: string, answers: Content): Content {
  return html`${keyed(
    id,
    html`<div class="asking" role="group" aria-labelledby="question">
      <h3 id="question" tabindex="-1" data-prompt="question ${id}">${text}</h3>
      <p class="quiet">${hint}</p>
      <div class="answers">${answers}</div>
    </div>`,
  )}`;
}

/** The room's last question has two parts: how many are seen, and whether one is missing. */
function asking(app: App, { kind }: LightCheck, question: LightQuestion): Content {
  const { id, count, final } = question;
  const disabled = !app.tour.mayAnswer(question);
  const answers = (labels: string[], pick: (index: number) => unknown) =>
    labels.map((label, index) => button("tonal", label, () => pick(index), { disabled }));
  const noOrYes = [t("common.no"), t("common.yes")];

  const { counted } = app.screen;
  if (!count || counted?.question === id) {
    const seen = count && counted ? counted.seen : 0;
    const pick = (missing: number) => app.tour.answer(question, seen, Boolean(missing));
    return ask(`${id} missing`, t("lights.ask.missing"), t("lights.ask.missing.text"), answers(noOrYes, pick));
  }
  const numbers = Array.from({ length: count + 1 }, (_, seen) => String(seen));
  const pick = (seen: number) =>
    final ? app.change({ counted: { question: id, seen } }) : app.tour.answer(question, seen);
  return ask(
    String(id),
    t(`lights.ask.${kind}`, { count }),
    t("lights.spill"),
    answers(count === 1 ? noOrYes : numbers, pick),
  );
}

function responders({ model }: App, walk: Walk): Content {
  const response = (device: Device) => walk.responses[device.id] ?? 0;
  const strongest = model.devices
    .filter((device) => response(device) >= MIN_RESPONSE)
    .sort((one, other) => response(other) - response(one))
    .slice(0, RESPONDERS_SHOWN);
  const row = (device: Device) =>
    html`<li>${icon(model.deviceIcon(device))}<span class="name">${device.name}</span>${meter(response(device))}</li>`;
  return html`<section class="card responders" aria-labelledby="responding">
    <h3 id="responding">${t("walk.responding")}</h3>
    ${
      strongest.length
        ? html`<ul>
            ${strongest.map(row)}
          </ul>`
        : html`<p class="quiet">${t("walk.responding.none")}</p>`
    }
  </section>`;
}

export function room(app: App): Content {
  const { radio, lights, area = "" } = app.tour;
  const left = app.model.secondsLeft;
  const caption = t("walk.seconds_left", { count: left });
  const walked = radio ? 1 - left / radio.seconds : 1;
  const { question } = lights ?? {};
  const main = lights
    ? html`<div class="lights">${question ? asking(app, lights, question) : scanning(app, lights)}</div>
        ${radio ? html`<p class="timer">${icon("mdi:walk")}${t("walk.keep_moving.short")} · ${left} ${caption}</p>` : nothing}`
    : html`${ring(walked, t("walk.time"), left, caption)}
        <p>${t("walk.keep_moving")}</p>`;
  return [
    step(
      t(radio ? "walk.around" : "lights.title", { room: app.model.areaName(area) }),
      html`
        ${main}
        <div class="actions">
          ${cancelButton(app)}
          ${button("plain", t("walk.wrong_room"), () => app.sheets.open({ kind: "mend_room", id: area }))}
        </div>
      `,
      { prompt: !lights },
    ),
    radio && responders(app, radio),
  ];
}
