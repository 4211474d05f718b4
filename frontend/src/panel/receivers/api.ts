// The messages of `csi_rooms/receivers/subscribe`.

import type { Cause } from "../api.ts";

export interface Receiver {
  id: string;
  kind: string;
  name: string;
  /** The title of the collector that this radio belongs to. */
  collector: string | null;
  state: "listening" | "own_link" | "starting" | "off" | "offline" | "incompatible" | "finished";
  device_id: string | null;
  /** The entity that switches a node off. */
  switch: string | null;
  channel: number | null;
  /** In MHz. */
  width: number | null;
  frames_per_second: number;
  frames: { seen: number; passed: number; dropped: number } | null;
  restart_reason: string | null;
  /** Each key is that of one of the integration's repair issues. */
  problems: { key: string; placeholders: Record<string, string> }[];
  hears: { device_id: string; name: string; level: number | null; frames_per_second: number }[];
}

export interface Unheard extends Cause {
  device_id: string;
  name: string;
}

export interface Reception {
  receivers: Receiver[];
  unheard: Unheard[];
}

/** A trace has a value from 0 (still) to 1 for each receiver that got frames in that second. */
export type ReceptionUpdate = Reception | { trace: { time: number; values: Record<string, number> } };
