// Everything that the panel asks of Home Assistant. The effects come back through the subscription.

import type { MessageBase } from "home-assistant-js-websocket";

import { DOMAIN, type Area, type Hass } from "../common/hass.ts";
import { byName } from "../common/localize.ts";

export class Commands {
  #pending = new Map<string, Promise<unknown>>();

  constructor(private readonly host: { hass: Hass }) {}

  /** Performs a public action, `csi_rooms.<action>`. */
  async act(action: string, data: object = {}): Promise<void> {
    await this.#call({ type: "call_service", domain: DOMAIN, service: action, service_data: data });
  }

  /** Performs a public action, and gives its response. */
  async ask<Response>(action: string, data: object = {}): Promise<Response> {
    const message = { type: "call_service", domain: DOMAIN, service: action, service_data: data };
    return (await this.#call<{ response: Response }>({ ...message, return_response: true })).response;
  }

  /** Sends one of the commands that are private to the panel. */
  send<Result>(command: string, fields: object = {}): Promise<Result> {
    return this.#call({ type: `${DOMAIN}/${command}`, ...fields });
  }

  /** The id of the area with this name, which is created if need be. */
  async ensureArea(name: string): Promise<string> {
    const existing = Object.values(this.host.hass.areas).find((area) => byName(area, { name }) === 0);
    return (existing ?? (await this.#call<Area>({ type: "config/area_registry/create", name }))).area_id;
  }

  /** A command that is repeated while it is still under way, by an impatient finger, is sent only once. */
  #call<Result>(message: MessageBase): Promise<Result> {
    const key = JSON.stringify(message);
    const call = this.#pending.get(key) ?? this.host.hass.callWS(message).finally(() => this.#pending.delete(key));
    this.#pending.set(key, call);
    return call as Promise<Result>;
  }
}
