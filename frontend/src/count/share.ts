// One phone's part in a count: from opening the microphone to the answer. `people/api.py` is the other end.

import { describeError, type Refusal } from "../common/errors.ts";
import { DOMAIN, type Area, type Hass } from "../common/hass.ts";
import { isKey, t } from "../common/localize.ts";
import { Sensors } from "./sensors.ts";

/** The letter that says what a binary message holds. */
const KINDS = { audio: "a", motion: "m", finish: "f", cancel: "c" };
/** The sound levels, in dB below full scale, at which the microphone's halo is smallest and largest. */
const [QUIET_DB, LOUD_DB] = [-65, -20];
const INT16_RANGE = 32768;

export interface Count {
  people: number;
  low: number;
  /** Bounds only those who spoke or carried a phone. */
  high: number | null;
  speakers: number;
  carried_phones: number;
  sources: ("voices" | "phones" | "movement")[];
}

type ShareEvent =
  | { phase: "joined"; handler: number }
  | { phase: "listening"; seconds_left: number; seconds: number; phones: number }
  | { phase: "counting" }
  | { phase: "cancelled"; kept: number | null }
  | ({ phase: "done"; notes: Refusal[] } & Count)
  | ({ phase: "failed" } & Refusal);

export type Progress =
  | { phase: "starting" | "counting" | "cancelling" }
  | { phase: "listening" | "waiting"; endsAt: number; seconds: number; phones: number }
  | { phase: "cancelled"; kept: number | null }
  | { phase: "done"; count: Count; notes: string[] }
  | { phase: "failed"; message: string };

export class Share {
  progress: Progress = { phase: "starting" };
  /** From 0 to 1. */
  loudness = 0;
  readonly sensors = new Sensors();

  #handler?: number;
  #subscribed?: Promise<() => Promise<void>>;
  #ended = new AbortController();

  /** Call it from a tap. `changed` is called whenever there is something new to show. */
  constructor(
    private readonly hass: Hass,
    readonly area: Area,
    private readonly changed: () => void,
  ) {
    this.#start().catch((error: unknown) => this.#fail(error));
  }

  /** Stops listening, and has what was heard counted. */
  readonly finish = (): void => {
    if (this.progress.phase !== "listening") return;
    this.sensors.close();
    this.#send("finish");
    this.#show({ ...this.progress, phase: "waiting" });
  };

  /** Stops, and withdraws this phone's share, even if the count is just being published. */
  readonly cancel = (): void => {
    if (this.#handler === undefined) {
      this.close();
      this.#show({ phase: "cancelled", kept: null });
    } else {
      this.sensors.close();
      this.#send("cancel");
      this.#show({ phase: "cancelling" });
    }
  };

  /** Lets go of everything. What has not been counted yet is withdrawn. */
  close(): void {
    if (this.#ended.signal.aborted) return;
    this.#ended.abort();
    this.sensors.close();
    this.hass.connection.removeEventListener("disconnected", this.#disconnected);
    this.#subscribed?.then((unsubscribe) => unsubscribe()).catch(() => undefined);
  }

  async #start(): Promise<void> {
    const { signal } = this.#ended;
    const { connection } = this.hass;
    await this.sensors.open(this.#sendBlock, this.finish);
    signal.throwIfAborted();
    document.addEventListener("visibilitychange", this.#finishIfHidden, { signal });
    connection.addEventListener("disconnected", this.#disconnected);
    const request = { type: `${DOMAIN}/people/share`, area_id: this.area.area_id };
    const take = (event: ShareEvent) => void this.#take(event);
    this.#subscribed = connection.subscribeMessage(take, request, { resubscribe: false });
    await this.#subscribed;
  }

  async #take(event: ShareEvent): Promise<void> {
    const { phase } = this.progress;
    if (this.#ended.signal.aborted || (phase === "cancelling" && !["cancelled", "failed"].includes(event.phase)))
      return;
    switch (event.phase) {
      case "joined":
        this.#handler = event.handler;
        break;
      case "listening": {
        const endsAt = performance.now() + 1000 * event.seconds_left;
        this.#show({ ...event, endsAt, phase: phase === "waiting" ? phase : "listening" });
        this.#finishIfHidden();
        break;
      }
      case "counting":
        this.sensors.close();
        this.#show(event);
        break;
      case "cancelled":
        this.close();
        this.#show(event);
        break;
      case "done": {
        const notes = await Promise.all(event.notes.map((note) => describeError(this.hass, note)));
        if (this.progress.phase === "cancelling") return;
        this.close();
        this.#show({ phase: "done", count: event, notes });
        break;
      }
      case "failed":
        await this.#fail(event);
    }
  }

  /** A page that cannot be seen cannot show that it listens. */
  readonly #finishIfHidden = (): void => {
    if (document.hidden) this.finish();
  };

  readonly #sendBlock = (samples: Int16Array, readings: Float32Array): void => {
    if (this.progress.phase !== "listening") return;
    this.#send("audio", samples);
    if (readings.length) this.#send("motion", readings);
    const power = samples.reduce((sum, sample) => sum + (sample / INT16_RANGE) ** 2, 0) / samples.length;
    this.loudness = Math.max(0, Math.min(1, (10 * Math.log10(power) - QUIET_DB) / (LOUD_DB - QUIET_DB)));
    this.changed();
  };

  #send(kind: keyof typeof KINDS, numbers: ArrayBufferView = new Uint8Array()): void {
    const message = new Uint8Array(2 + numbers.byteLength);
    message.set([this.#handler ?? 0, KINDS[kind].charCodeAt(0)]);
    message.set(new Uint8Array(numbers.buffer), 2);
    this.hass.connection.socket?.send(message);
  }

  readonly #disconnected = (): void => void this.#fail({ message: t("count.disconnected") });

  async #fail(error: unknown): Promise<void> {
    if (this.#ended.signal.aborted) return;
    this.close();
    const key = `count.microphone.${error instanceof DOMException ? error.name : ""}`;
    this.#show({ phase: "failed", message: isKey(key) ? t(key) : await describeError(this.hass, error) });
  }

  #show(progress: Progress): void {
    this.progress = progress;
    this.changed();
  }
}
