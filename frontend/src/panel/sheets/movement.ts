// How sensitive an area's movement sensor is and how long it holds, beside a live trace of what it measures.

import { html, nothing } from "lit";

import type { Content } from "../../common/controls.ts";
import { language, percent, t } from "../../common/localize.ts";
import type { MovementSettings } from "../api.ts";
import type { App } from "../app.ts";
import { trace } from "../trace.ts";

const DEFAULTS: MovementSettings = { hold_seconds: 30, sensitivity: 50 };
const HOLD_CHOICES_SECONDS = [5, 15, 30, 60, 120, 300, 600, 1800, 3600];

function duration(seconds: number): string {
  const [value, unit] = seconds % 60 ? [seconds, "second"] : [seconds / 60, "minute"];
  return value.toLocaleString(language(), { style: "unit", unit, unitDisplay: "long" });
}

export function movementSettings(app: App, area: string): Content {
  const { movement, movement_settings: settings } = app.model.home;
  const moving = movement[area];
  if (moving === undefined) return nothing;
  const { hold_seconds: hold, sensitivity } = settings[area] ?? DEFAULTS;
  const set = (name: keyof MovementSettings) => (event: Event) => {
    const value = Number((event.target as HTMLInputElement).value);
    return app.attempt(() => app.commands.act("set_movement", { area_id: area, [name]: value }));
  };
  // The action accepts any length, so the present one may not be among the choices.
  const holds = [...new Set([...HOLD_CHOICES_SECONDS, hold])].sort((one, other) => one - other);
  return html`<section class="stack" aria-labelledby="movement">
    <div class="heading">
      <h3 id="movement">${t("movement.title")}</h3>
      <span class="quiet">${t(moving === null ? "movement.no_signal" : moving ? "movement.on" : "movement.off")}</span>
    </div>
    ${trace(app.live.movement, area, t("movement.trace"), app.live.thresholds[area])}
    <p class="quiet">${t("movement.text")}</p>
    <label class="setting">
      <span>${t("movement.sensitivity")}</span>
      <input type="range" min="0" max="100" step="5" .value=${String(sensitivity)} @change=${set("sensitivity")} />
      <span class="quiet" aria-hidden="true">${percent(sensitivity / 100)}</span>
    </label>
    <label class="setting">
      <span>${t("movement.hold")}</span>
      <select @change=${set("hold_seconds")}>
        ${holds.map((seconds) => html`<option value=${seconds} .selected=${seconds === hold}>${duration(seconds)}</option>`)}
      </select>
    </label>
  </section>`;
}
