// The light check of one room: one big button while lights flash in turn, and then the questions that decide.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { repeat } from "lit/directives/repeat.js";

import { button, checkbox, icon, meter, type Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { Device, LightCheck, LightQuestion, Lineup } from "../api.ts";
import type { App } from "../app.ts";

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
      ${answers}
    </div>`,
  )}`;
}

/** The room's last question also asks whether one is missing. The usual answer to both takes one tap. */
function asking(app: App, { kind }: LightCheck, question: LightQuestion): Content {
  const { id, count, final } = question;
  const { tour } = app;
  const disabled = !tour.mayAnswer(question);
  const answers = (labels: string[], pick: (index: number) => unknown) =>
    html`<div class="answers">
      ${labels.map((label, index) => button("tonal", label, () => pick(index), { disabled }))}
    </div>`;
  const noOrYes = [t("common.no"), t("common.yes")];
  if (!count) {
    const pick = (missing: number) => tour.answer(question, 0, Boolean(missing));
    return ask(String(id), t("lights.ask.missing"), t("lights.ask.missing.text"), answers(noOrYes, pick));
  }

  const missing = app.screen.missingIn === id;
  const numbers = Array.from({ length: count + 1 }, (_, seen) => String(seen));
  return ask(String(id), t(`lights.ask.${kind}`, { count }), t("lights.spill"), [
    final
      ? [
          button("filled", t("lights.all", { count }), () => tour.answer(question, count), {
            disabled: disabled || missing,
          }),
          checkbox(t("lights.missing"), missing, (on) => app.change({ missingIn: on ? id : undefined })),
        ]
      : nothing,
    answers(count === 1 ? noOrYes : numbers, (seen) => tour.answer(question, seen, missing)),
  ]);
}

function lineup({ model, tour }: App, { id, devices, absent, showing }: Lineup): Content {
  const suspect = (device: Device) =>
    html`<button
      type="button"
      class="choice"
      ?data-showing=${device.id === showing}
      @click=${() => tour.pointOut(device.id)}
    >
      ${icon(device.id === showing ? "mdi:lightbulb-on" : "mdi:lightbulb-outline")}<span>${device.name}</span>
    </button>`;
  return ask(
    `lineup ${id}`,
    t("lights.lineup", { count: absent }),
    t("lights.lineup.text"),
    html`
      <div class="lineup">${repeat(model.devicesOf(devices), (device) => device.id, suspect)}</div>
      <span class="unseen" aria-live="assertive">${model.device(showing ?? "")?.name}</span>
      ${button("plain", t("lights.lineup.all_here"), () => tour.pointOut())}
    `,
  );
}

export function lightCheck(app: App, check: LightCheck): TemplateResult {
  const { question, lineup: suspects } = check;
  return html`<div class="lights">
    ${question ? asking(app, check, question) : suspects ? lineup(app, suspects) : scanning(app, check)}
  </div>`;
}
