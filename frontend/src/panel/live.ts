// The measurements that change every second. They cost Home Assistant work, so they flow only while they are shown.

import type { LitElement } from "lit";

import { DOMAIN } from "../common/hass.ts";
import { Subscription } from "../common/subscription.ts";
import type { MovementUpdate } from "./api.ts";
import type { App } from "./app.ts";
import { isSilent } from "./model.ts";
import type { Reception, ReceptionUpdate } from "./receivers/api.ts";
import { Traces } from "./trace.ts";

export class Live {
  reception?: Reception;
  /** By receiver. */
  readonly disturbance = new Traces();
  /** By area: the probability of movement, and the one from which it counts. */
  readonly movement = new Traces();
  thresholds: Record<string, number> = {};

  constructor(host: LitElement & App, showsReceivers: () => boolean) {
    // The same subscription says why a device is not heard.
    const explainsSilence = () => {
      const { shown } = host.sheets;
      const device = shown?.kind === "device" ? host.model.device(shown.id) : undefined;
      return device ? isSilent(device) : host.tour.step === "prepare" && Boolean(host.model.walk);
    };
    new Subscription<ReceptionUpdate>(
      host,
      () => (showsReceivers() || explainsSilence() ? { type: `${DOMAIN}/receivers/subscribe` } : undefined),
      (update) => {
        if ("trace" in update) {
          this.disturbance.add(update.trace.values);
        } else {
          this.reception = update;
          host.model.causes = new Map(update.unheard.map((one) => [one.device_id, one]));
        }
      },
    );
    new Subscription<MovementUpdate>(
      host,
      () => (host.sheets.shown?.kind === "room" ? { type: `${DOMAIN}/movement/subscribe` } : undefined),
      (update) => {
        const areas = Object.entries(update);
        this.movement.add(Object.fromEntries(areas.map(([area, { probability }]) => [area, probability])));
        this.thresholds = Object.fromEntries(areas.map(([area, { threshold }]) => [area, threshold]));
      },
    );
  }
}
