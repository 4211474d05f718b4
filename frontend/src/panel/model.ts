// The home as the integration last described it, joined with Home Assistant's registries.

import type { EntityEntry, Hass } from "../common/hass.ts";
import { byName, t } from "../common/localize.ts";
import type { Cause, Device, Home, LightCheck, Update, Walk } from "./api.ts";

/** A device gets the icon of the first of these domains that it has an entity in. */
const ICONS = Object.entries({
  assist_satellite: "mdi:microphone",
  vacuum: "mdi:robot-vacuum",
  light: "mdi:lightbulb",
  media_player: "mdi:speaker",
  camera: "mdi:cctv",
  climate: "mdi:thermostat",
  cover: "mdi:window-shutter",
  lock: "mdi:lock",
  fan: "mdi:fan",
  switch: "mdi:power-plug",
  binary_sensor: "mdi:motion-sensor",
  sensor: "mdi:gauge",
});

/** The one list that a device belongs in. */
export type Standing =
  | "ignored"
  | "asked"
  | "suggested"
  | "placed"
  | "chosen"
  | "portable"
  | "grouped"
  | "flashable"
  | "waiting"
  | "unheard"
  | "manual";

/** Whether the radio can say anything about a device. */
export const isHeard = (device: Device): boolean => device.hearing === "heard" || device.hearing === "listening";

/** Whether a device has a Wi-Fi address, from which too little arrives. */
export const isSilent = (device: Device): boolean => device.hearing === "unheard" || device.hearing === "quiet";

export class Model {
  /** Sorted by name. */
  devices: Device[] = [];
  /** By device id: why it is not heard, as last told. */
  causes = new Map<string, Cause>();
  #home: Update["home"] | undefined;
  #byId = new Map<string, Device>();
  #roomEndsAt = 0;
  #grouped = new Set<string>();
  #entities?: Record<string, EntityEntry>;
  #entitiesByDevice = new Map<string | undefined, EntityEntry[]>();

  constructor(private readonly host: { hass: Hass }) {}

  get status(): "connecting" | "stopped" | "running" {
    if (!this.#home) return "connecting";
    return this.#home.loaded ? "running" : "stopped";
  }

  /** Only whole while `status` is "running". */
  get home(): Home {
    return this.#home as Home;
  }

  /** The walk under way, or its result. */
  get walk(): Walk | undefined {
    return this.status === "running" && this.home.walk.phase !== "idle" ? this.home.walk : undefined;
  }

  /** The light check under way, or its result. */
  get lightCheck(): LightCheck | undefined {
    return this.status === "running" && this.home.light_check.phase !== "idle" ? this.home.light_check : undefined;
  }

  /** Of the room being walked. */
  get secondsLeft(): number {
    return Math.max(0, Math.ceil((this.#roomEndsAt - performance.now()) / 1000));
  }

  take({ reset, home, devices, removed }: Update): void {
    if (reset) this.#byId.clear();
    this.#home = { ...(reset ? {} : this.#home), ...home };
    if ("walk" in home && this.walk) this.#roomEndsAt = performance.now() + this.walk.left * 1000;
    if ("groups" in home) this.#grouped = new Set(home.groups?.flatMap((group) => group.devices));
    for (const id of removed) this.#byId.delete(id);
    for (const device of devices) this.#byId.set(device.id, device);
    if (reset || removed.length || devices.length) this.devices = [...this.#byId.values()].sort(byName);
  }

  device(id: string): Device | undefined {
    return this.#byId.get(id);
  }

  /** Those of these devices that still exist. */
  devicesOf(ids: string[]): Device[] {
    return ids.flatMap((id) => this.#byId.get(id) ?? []);
  }

  standing(device: Device): Standing {
    if (device.ignored) return "ignored";
    if (device.action === "ask") return "asked";
    if (device.suggested && device.suggested !== device.area) return "suggested";
    if (device.area) return device.owner === "us" ? "placed" : "chosen";
    if (device.portable) return "portable";
    if (this.#grouped.has(device.id)) return "grouped";
    if (device.can_flash && !device.never_flash) return "flashable";
    if (isHeard(device)) return "waiting";
    return isSilent(device) ? "unheard" : "manual";
  }

  withStanding(...standings: Standing[]): Device[] {
    return this.devices.filter((device) => standings.includes(this.standing(device)));
  }

  deviceIcon(device: Device): string {
    const { entities } = this.host.hass;
    if (entities !== this.#entities) {
      this.#entities = entities;
      const primary = Object.values(entities).filter((entity) => !entity.entity_category);
      this.#entitiesByDevice = Map.groupBy(primary, (entity) => entity.device_id);
    }
    const domains = this.#entitiesByDevice.get(device.id)?.map((entity) => entity.entity_id.split(".")[0]);
    return ICONS.find(([domain]) => domains?.includes(domain))?.[1] ?? "mdi:access-point";
  }

  readonly areaName = (id: string | null): string => this.host.hass.areas[id ?? ""]?.name ?? t("common.deleted_area");
}
