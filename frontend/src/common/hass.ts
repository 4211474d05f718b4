// The parts of Home Assistant's frontend that we use. It publishes no types of its own.

import type { Connection, HassEntityStates, MessageBase } from "home-assistant-js-websocket";

export const DOMAIN = "csi_rooms";

export interface Area {
  area_id: string;
  name: string;
  icon: string | null;
  floor_id: string | null;
}

export interface Floor {
  floor_id: string;
  name: string;
  level: number | null;
}

export interface EntityEntry {
  entity_id: string;
  platform?: string;
  device_id?: string;
  area_id?: string;
  entity_category?: string;
  translation_key?: string;
  hidden?: boolean;
}

export interface Hass {
  connection: Connection;
  connected: boolean;
  states: HassEntityStates;
  areas: Record<string, Area>;
  floors: Record<string, Floor>;
  entities: Record<string, EntityEntry>;
  language: string;
  user?: { id: string; is_admin: boolean };
  dockedSidebar: "docked" | "always_hidden" | "auto";
  callWS<T>(message: MessageBase): Promise<T>;
  loadBackendTranslation(
    category: string,
    integration: string,
  ): Promise<(key: string, values?: Record<string, string>) => string>;
}

/** Sends one of the events that Home Assistant's frontend listens for, such as `hass-notification`. */
export function fire(source: EventTarget, type: string, detail?: unknown): void {
  source.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
}
