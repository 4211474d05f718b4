// A device as a row of a list, or as a chip.

import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";

import { button, icon, iconButton, type Content } from "../common/controls.ts";
import { t } from "../common/localize.ts";
import type { Device } from "./api.ts";
import type { App } from "./app.ts";
import { choices } from "./choices.ts";
import { explain } from "./explain.ts";

const ROWS_AT_FIRST = 6;
const BUTTONS_PER_ROW = 2;

const open = (app: App, device: Device) => () => app.sheets.open({ kind: "device", id: device.id });

export function deviceChip(app: App, device: Device): Content {
  return html`<button
    type="button"
    class="chip"
    title="${device.name}: ${explain(app.model, device).brief}"
    data-owner=${device.owner}
    aria-haspopup="dialog"
    @click=${open(app, device)}
  >
    ${icon(app.model.deviceIcon(device))}<span>${device.name}</span>
  </button>`;
}

export const deviceChips = (app: App, devices: Device[]): Content =>
  html`${repeat(
    devices,
    (device) => device.id,
    (device) => deviceChip(app, device),
  )}`;

function row(app: App, device: Device, description: string): Content {
  return html`<li class="row">
    <button type="button" class="subject" aria-haspopup="dialog" @click=${open(app, device)}>
      <span class="badge">${icon(app.model.deviceIcon(device))}</span>
      <span class="lines"><span>${device.name}</span><span class="quiet">${description}</span></span>
    </button>
    ${choices(app, device)
      .slice(0, BUTTONS_PER_ROW)
      .map((choice) => iconButton(choice.icon, `${choice.label}: ${device.name}`, choice.run))}
  </li>`;
}

/** The first few of these devices, and all of them on request. `name` tells this list from the others. */
export function rows(
  app: App,
  name: string,
  devices: Device[],
  { few = ROWS_AT_FIRST, describe = (device: Device) => explain(app.model, device).brief } = {},
): Content {
  const long = devices.length > few + 1;
  const all = !long || app.screen.toggled.has(`all ${name}`);
  const label = all ? t("common.show_fewer") : t("common.show_all", { count: devices.length });
  return html`
    <ul>
      ${repeat(
        all ? devices : devices.slice(0, few),
        (device) => device.id,
        (device) => row(app, device, describe(device)),
      )}
    </ul>
    ${
      long
        ? html`<div class="below-rows">
            ${button("plain", label, () => app.toggle(`all ${name}`), { expanded: all })}
          </div>`
        : nothing
    }
  `;
}
