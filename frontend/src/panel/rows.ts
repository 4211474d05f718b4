// A device as a row of a list, or as a chip.

import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";

import { button, checkbox, icon, iconButton, type Content } from "../common/controls.ts";
import { t } from "../common/localize.ts";
import type { Device } from "./api.ts";
import type { App } from "./app.ts";
import { choices } from "./choices.ts";
import { explain } from "./explain.ts";

const ROWS_AT_FIRST = 6;

const open = (app: App, device: Device) => () => app.sheets.open({ kind: "device", id: device.id });

function deviceChip(app: App, device: Device): Content {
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

function select(app: App, devices: Device[], ticked: boolean): void {
  const selected = new Set(app.screen.selected);
  for (const { id } of devices) selected[ticked ? "add" : "delete"](id);
  app.change({ selected });
}

function row(app: App, device: Device, buttons: boolean): Content {
  const lines = html`<span class="lines">
    <span>${device.name}</span><span class="quiet">${explain(app.model, device).brief}</span>
  </span>`;
  const { selected } = app.screen;
  if (selected) {
    return html`<li class="row">${checkbox(lines, selected.has(device.id), (on) => select(app, [device], on))}</li>`;
  }
  return html`<li class="row">
    <button type="button" class="subject" aria-haspopup="dialog" @click=${open(app, device)}>
      <span class="badge">${icon(app.model.deviceIcon(device))}</span>${lines}
    </button>
    ${choices(app, device)
      .filter((choice) => buttons && choice.inRow)
      .map((choice) => iconButton(choice.icon, `${choice.label}: ${device.name}`, choice.run))}
  </li>`;
}

/** The first `few` of some items, and a button for all of them. `name` tells this list from the others. */
export function shorten<Item>(app: App, name: string, items: Item[], few: number): [Item[], Content] {
  if (items.length <= few + 1) return [items, nothing];
  const all = app.screen.toggled.has(`all ${name}`);
  const label = all ? t("common.show_fewer") : t("common.show_all", { count: items.length });
  return [
    all ? items : items.slice(0, few),
    button("plain", label, () => app.toggle(`all ${name}`), { expanded: all }),
  ];
}

/** A list of devices, with `action` as a button below it. */
export function rows(
  app: App,
  name: string,
  devices: Device[],
  { few = ROWS_AT_FIRST, buttons = true, action }: { few?: number; buttons?: boolean; action?: Content } = {},
): Content {
  const [shown, more] = shorten(app, name, devices, few);
  const { selected } = app.screen;
  const whole = selected && devices.every((device) => selected.has(device.id));
  const selectAll = () =>
    button("plain", whole ? t("select.none") : t("select.all", { count: devices.length }), () =>
      select(app, devices, !whole),
    );
  return html`
    <ul>
      ${repeat(
        shown,
        (device) => device.id,
        (device) => row(app, device, buttons),
      )}
    </ul>
    <div class="below-rows">${more}${selected ? selectAll() : action}</div>
  `;
}
