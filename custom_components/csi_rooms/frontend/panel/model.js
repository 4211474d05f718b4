// The home as the server last described it, joined with Home Assistant's registries, and the commands that change it.

const ICONS = {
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
};
/** Rooms that most homes have, and their icons. */
export const USUAL_ROOMS = new Map([
  ["Living room", "mdi:sofa"],
  ["Kitchen", "mdi:stove"],
  ["Bedroom", "mdi:bed"],
  ["Bathroom", "mdi:shower"],
  ["Hall", "mdi:door"],
  ["Office", "mdi:desk"],
  ["Dining room", "mdi:silverware-fork-knife"],
]);
const RANK = Object.keys(ICONS);
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

export const byName = (one, other) => collator.compare(one.name, other.name);

export const areaIcon = (area) => area.icon ?? USUAL_ROOMS.get(area.name) ?? "mdi:texture-box";

/** Which list a device belongs in. */
export function standing(device) {
  if (device.ignored) return "ignored";
  if (device.suggested && device.suggested !== device.area) return "suggested";
  if (device.area) return device.owner === "us" ? "placed" : "chosen";
  if (device.hearing === "no_address") return "no_address";
  if (device.hearing === "unheard" || device.hearing === "quiet") return "unheard";
  return "waiting";
}

export class Model {
  /** Null until the server has spoken. */
  home = null;
  /** Sorted by name. */
  devices = [];
  #byId = new Map();
  #roomEnds = 0;
  #domains = new Map();
  #hass;

  /** Takes Home Assistant's state, and tells whether anything that we show has changed. */
  setHass(hass) {
    const last = this.#hass;
    this.#hass = hass;
    if (hass.entities !== last?.entities) {
      this.#domains.clear();
      for (const { entity_id, device_id, entity_category } of Object.values(hass.entities)) {
        const rank = entity_category ? -1 : RANK.indexOf(entity_id.split(".")[0]);
        if (rank >= 0) this.#domains.set(device_id, Math.min(rank, this.#domains.get(device_id) ?? rank));
      }
    }
    return ["areas", "floors", "entities", "dockedSidebar"].some((name) => hass[name] !== last?.[name]);
  }

  get hass() {
    return this.#hass;
  }

  /** Takes one message of the subscription: what has changed, or everything after each reconnection. */
  update({ reset, home, devices, removed }) {
    if (reset) this.#byId.clear();
    this.home = { ...(reset ? {} : this.home), ...home };
    if (home.walk) this.#roomEnds = Date.now() + home.walk.left * 1000;
    for (const id of removed) this.#byId.delete(id);
    for (const device of devices) this.#byId.set(device.id, device);
    if (reset || removed.length || devices.length) this.devices = [...this.#byId.values()].sort(byName);
  }

  /** Of the room being walked. */
  get secondsLeft() {
    return Math.max(0, Math.ceil((this.#roomEnds - Date.now()) / 1000));
  }

  device(id) {
    return this.#byId.get(id);
  }

  deviceIcon(device) {
    return ICONS[RANK[this.#domains.get(device.id)]] ?? "mdi:access-point";
  }

  get areas() {
    return Object.values(this.#hass.areas).sort(byName);
  }

  areaName(id) {
    return this.#hass.areas[id]?.name ?? "a deleted area";
  }

  areaNamed(name) {
    return this.areas.find((area) => byName(area, { name }) === 0);
  }

  /** The id of the area with this name, which is created if need be. */
  async ensureArea(name) {
    return (this.areaNamed(name) ?? (await this.#hass.callWS({ type: "config/area_registry/create", name }))).area_id;
  }

  send(command, fields) {
    return this.#hass.callWS({ type: `csi_rooms/${command}`, ...fields });
  }
}
