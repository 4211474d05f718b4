import type { MessageBase } from "home-assistant-js-websocket";
import type { ReactiveController, ReactiveControllerHost } from "lit";

import type { Hass } from "./hass.ts";

/** How soon to ask again while Home Assistant is starting and does not know our commands yet. */
const RETRY_MS = 2000;

type Host = ReactiveControllerHost & HTMLElement & { hass: Hass };

/**
 * Keeps a WebSocket subscription open for as long as its host is on the page and `request` gives a message.
 * The connection could subscribe again by itself, but after a restart it does so before our commands exist.
 */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it names what the server sends
export class Subscription<Event> implements ReactiveController {
  #open?: { key: string; close: () => void };

  constructor(
    private readonly host: Host,
    private readonly request: () => MessageBase | undefined,
    private readonly take: (event: Event) => void,
  ) {
    host.addController(this);
  }

  hostConnected(): void {
    this.host.requestUpdate();
  }

  hostDisconnected(): void {
    this.#open?.close();
  }

  hostUpdated(): void {
    const { connection } = this.host.hass;
    const message = this.host.isConnected && connection.connected ? this.request() : undefined;
    const key = JSON.stringify(message);
    if (key === this.#open?.key) return;
    this.#open?.close();
    if (!message) return;

    const forget = () => {
      connection.removeEventListener("disconnected", forget);
      if (this.#open === open) this.#open = undefined;
      this.host.requestUpdate();
    };
    const take = (event: Event) => {
      if (this.#open !== open) return;
      this.take(event);
      this.host.requestUpdate();
    };
    const subscribed = connection.subscribeMessage(take, message, { resubscribe: false });
    const close = () => {
      forget();
      subscribed.then((unsubscribe) => unsubscribe()).catch(() => undefined);
    };
    const open = (this.#open = { key, close });
    connection.addEventListener("disconnected", forget);
    subscribed.catch(() => setTimeout(forget, RETRY_MS));
  }
}
