// Deciding about several devices at once.

import { html, nothing } from "lit";

import { button, iconButton, type Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { App } from "../app.ts";
import { accept, ignore, setArea, undo } from "../choices.ts";
import { areaPicker } from "../picker.ts";
import type { SheetContent } from "../sheets/sheets.ts";

const selected = (app: App) => app.model.devicesOf([...(app.screen.selected ?? [])]);

export const selectButton = (app: App): Content =>
  app.screen.selected || app.tour.step
    ? nothing
    : button("plain", t("select.start"), () => app.change({ selected: new Set() }));

export function selectionBar(app: App): Content {
  if (!app.screen.selected) return nothing;
  const devices = selected(app);
  const withStanding = (...standings: string[]) =>
    devices.filter((device) => standings.includes(app.model.standing(device)));
  const [acceptable, ours] = [withStanding("suggested", "placed"), withStanding("placed")];
  const ignored = devices.length > 0 && devices.every((device) => device.ignored);
  const end = () => app.change({ selected: undefined });
  const switchIgnoring = async () => {
    if (await ignore(app, devices, !ignored)) end();
  };
  const disabled = !devices.length;
  return html`<section class="card selection" aria-label=${t("select.start")}>
    <div class="heading">
      <strong role="status">${t("select.count", { count: devices.length })}</strong>
      ${iconButton("mdi:close", t("select.end"), end)}
    </div>
    <div class="actions">
      ${button("plain", t(ignored ? "choice.unignore" : "choice.ignore"), switchIgnoring, { disabled })}
      ${ours.length ? button("plain", t("choice.undo"), () => undo(app, ours)) : nothing}
      ${acceptable.length ? button("tonal", t("choice.accept"), () => accept(app, acceptable)) : nothing}
      ${button("filled", t("group.pick"), () => app.sheets.open({ kind: "selection" }), { disabled })}
    </div>
  </section>`;
}

export function selectionSheet(app: App): SheetContent | undefined {
  const devices = selected(app);
  if (!devices.length) return undefined;
  return {
    title: t("group.question", { count: devices.length }),
    icon: "mdi:checkbox-multiple-marked-outline",
    subtitle: t("common.devices", { count: devices.length }),
    body: areaPicker(app, (area) => setArea(app, devices, area)),
  };
}
