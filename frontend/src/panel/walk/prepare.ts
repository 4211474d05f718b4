// Before the first room: which devices are heard, and that lights are going to flash.

import { html, nothing } from "lit";

import { button, checkbox, icon, type Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { Device } from "../api.ts";
import type { App } from "../app.ts";
import { rows } from "../rows.ts";
import { cancelButton, ring, step } from "./parts.ts";

function lightOptions(app: App): Content {
  const { tour, model } = app;
  if (tour.plan.placing || !model.devices.some((device) => device.can_flash)) return nothing;
  const { includePlaced } = tour.plan;
  const flash = tour.plan.flash || !model.walk;
  const leftOut = tour.flashable.filter((device) => device.never_flash).length;
  return html`<div class="options">
    ${model.walk ? checkbox(t("lights.use"), flash, (on) => tour.replan({ flash: on })) : nothing}
    ${
      flash
        ? html`
            <p>${t("lights.warning")}</p>
            ${checkbox(t("lights.include_placed"), includePlaced, (on) => tour.replan({ includePlaced: on }))}
            ${button("plain", leftOut ? t("lights.left_out", { count: leftOut }) : t("lights.leave_out"), () =>
              app.sheets.open({ kind: "leave_out" }),
            )}
          `
        : nothing
    }
  </div>`;
}

export function prepare(app: App): Content {
  const { walk, devices } = app.model;
  const { placing } = app.tour.plan;
  const wanted = (device: Device) =>
    placing ? device.id === placing : !device.ignored && device.mac && !device.channel_of;
  const expected = walk ? devices.filter(wanted) : [];
  const missing = expected.filter((device) => !walk?.heard.includes(device.id));
  const heard = expected.length - missing.length;
  const radio = html`
    ${ring(heard / (expected.length || 1), t("walk.heard"), heard, t("walk.heard_of", { total: expected.length }))}
    <p>${missing.length ? t("walk.switch_on") : nothing} ${t("walk.keep_still")}</p>
  `;
  return [
    step(
      t("walk.prepare"),
      html`
        ${
          walk
            ? radio
            : html`${icon("mdi:lightbulb-on-outline")}
                <p>${t("lights.how")}</p>`
        }
        ${lightOptions(app)}
        <div class="actions">
          ${cancelButton(app)} ${button("filled", t("common.continue"), () => app.tour.show("pick"))}
        </div>
      `,
    ),
    missing.length
      ? html`<section class="card">
          <h3 class="padded">${t("walk.not_heard")}</h3>
          ${rows(app, "missing", missing, { buttons: false })}
        </section>`
      : nothing,
  ];
}
