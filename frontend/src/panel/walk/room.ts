// In a room: the light check, and the time and the responses of the radio's walk.

import { html, nothing } from "lit";

import { button, icon, meter, type Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { Device, Walk } from "../api.ts";
import type { App } from "../app.ts";
import { lightCheck } from "./lights.ts";
import { cancelButton, ring, step } from "./parts.ts";

const RESPONDERS_SHOWN = 6;
/** Weaker responses than this are noise. */
const MIN_RESPONSE = 0.15;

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

  const main = lights
    ? html`${lightCheck(app, lights)}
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
