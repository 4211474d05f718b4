// What a person can decide about one device or several.

import { button, type Content } from "../common/controls.ts";
import { t } from "../common/localize.ts";
import type { Device } from "./api.ts";
import type { App } from "./app.ts";
import { isHeard } from "./model.ts";

export interface Choice {
  label: string;
  icon: string;
  /** Whether it is common enough to get a button in the device's row, and not only in its sheet. */
  inRow?: boolean;
  run: () => Promise<boolean>;
}

const target = (devices: Device[]) => ({ device_id: devices.map((device) => device.id) });

/** A device's name, or the number of several. */
const named = (devices: Device[]) => ({
  name: (devices.length === 1 && devices[0]?.name) || t("common.devices", { count: devices.length }),
  count: devices.length,
});

export const setArea = (app: App, devices: Device[], area: string): Promise<void> =>
  app.decide(
    "set_area",
    { ...target(devices), area_id: area },
    t("done.chosen", { ...named(devices), room: app.model.areaName(area) }),
  );

/** Makes each one's suggestion, or else its present area, the person's own choice. */
export function accept(app: App, devices: Device[]): Promise<boolean> {
  const areas = new Set(devices.map((device) => device.suggested ?? device.area));
  const [area] = areas;
  return app.attempt(() =>
    areas.size === 1 && area
      ? setArea(app, devices, area)
      : app.decide("set_area", target(devices), t("done.accepted", named(devices))),
  );
}

export const undo = (app: App, devices: Device[]): Promise<boolean> =>
  app.attempt(() => app.decide("undo", target(devices), t("done.undone", named(devices))));

export const release = (app: App, devices: Device[]): Promise<boolean> =>
  app.attempt(() => app.decide("release", target(devices), t("done.released", named(devices))));

export const ignore = (app: App, devices: Device[], ignored = true): Promise<boolean> =>
  app.attempt(
    () => app.commands.act("ignore", { ...target(devices), ignored }),
    t(ignored ? "done.ignored" : "done.unignored", named(devices)),
  );

export const takeBack = (app: App, step: string): Promise<boolean> =>
  app.attempt(() => app.commands.act("take_back", { step_id: step }), t("done.taken_back"));

export const acceptAll = (app: App, devices: Device[]): Content =>
  button("tonal", devices.length > 1 ? t("choice.accept_all", { count: devices.length }) : t("choice.accept"), () =>
    accept(app, devices),
  );

export const undoAll = (app: App, devices: Device[]): Content =>
  button("plain", t(devices.length > 1 ? "choice.undo_all" : "choice.undo"), () => undo(app, devices));

/** Blinks a light or chimes a speaker, to show which one it is. */
export const flash = (app: App, device: Device): Choice => ({
  label: t(device.light ? "choice.flash" : "choice.chime"),
  icon: device.light ? "mdi:lightbulb-on-outline" : "mdi:bell-ring-outline",
  run: () => app.attempt(() => app.commands.act("flash", { device_id: device.id })),
});

/** The choices that apply to a device, the likeliest first. */
export function choices(app: App, device: Device): Choice[] {
  const standing = app.model.standing(device);
  const { name_step: step, area } = device;
  if (standing === "ignored") {
    return [
      { label: t("choice.unignore"), icon: "mdi:eye-outline", inRow: true, run: () => ignore(app, [device], false) },
    ];
  }
  const offered: Choice[] = [];
  const offer = (label: string, icon: string, inRow: boolean, run: Choice["run"]) =>
    offered.push({ label, icon, inRow, run });
  if (standing === "placed" || standing === "suggested")
    offer(t("choice.accept"), "mdi:check", true, () => accept(app, [device]));
  if (standing === "placed") offer(t("choice.undo"), "mdi:undo", true, () => undo(app, [device]));
  if (area && (standing === "suggested" || standing === "asked")) {
    offer(t("choice.keep"), "mdi:pin-outline", true, () => app.attempt(() => setArea(app, [device], area)));
  }
  if (step) offer(t("choice.unname"), "mdi:undo-variant", false, () => takeBack(app, step));
  if (device.owner === "cleared" && isHeard(device))
    offer(t("choice.release"), "mdi:autorenew", false, () => release(app, [device]));
  offer(t("choice.ignore"), "mdi:eye-off-outline", !area, () => ignore(app, [device]));
  return offered;
}
