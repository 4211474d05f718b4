// What a person can decide about a device in one tap.

import { t, type Key } from "../common/localize.ts";
import type { Device } from "./api.ts";
import type { App } from "./app.ts";
import { standing } from "./model.ts";

export interface Choice {
  label: string;
  icon: string;
  run: () => Promise<boolean>;
}

export const setArea = (app: App, device: Device, area: string | null): Promise<void> =>
  app.commands.act("set_area", { device_id: device.id, area_id: area });

/** The choices that apply to a device, the likeliest first. */
export function choices(app: App, device: Device): Choice[] {
  const { name } = device;
  const choose = (label: Key, icon: string, area: string | null): Choice => ({
    label: t(label),
    icon,
    run: () =>
      app.attempt(() => setArea(app, device, area), t("done.chosen", { name, room: app.model.areaName(area) })),
  });
  const act = (label: Key, icon: string, done: Key, action: string, data = {}): Choice => ({
    label: t(label),
    icon,
    run: () => app.attempt(() => app.commands.act(action, { device_id: device.id, ...data }), t(done, { name })),
  });
  const ignore = act("choice.ignore", "mdi:eye-off-outline", "done.ignored", "ignore");

  switch (standing(device)) {
    case "placed":
      return [
        choose("choice.accept", "mdi:check", device.area),
        act("choice.undo", "mdi:undo", "done.undone", "undo"),
        ignore,
      ];
    case "suggested":
      return [
        choose("choice.accept", "mdi:check", device.suggested),
        ...(device.area ? [choose("choice.keep", "mdi:pin-outline", device.area)] : []),
        ignore,
      ];
    case "ignored":
      return [act("choice.unignore", "mdi:eye-outline", "done.unignored", "ignore", { ignored: false })];
    default:
      return [ignore];
  }
}

export const blink = (app: App, light: Device): Promise<boolean> =>
  app.attempt(() => app.commands.send("blink", { device_id: light.id }));
