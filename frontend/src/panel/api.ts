// What the integration tells the panel. `panel/views.py` is the other end. Rooms are area ids throughout.

/** Why a device is not heard. Our language files have each cause and its cure. */
export interface Cause {
  cause: string;
  placeholders: Record<string, string>;
}

export interface Device {
  id: string;
  name: string;
  mac: string | null;
  /** How its MAC became known. */
  link: string | null;
  light: boolean;
  speaker: boolean;
  satellite: boolean;
  can_flash: boolean;
  never_flash: boolean;
  /** The relay that this is one channel of. */
  channel_of: string | null;
  portable: boolean;
  area: string | null;
  owner: "us" | "person" | "nobody" | "cleared";
  ignored: boolean;
  hearing: "heard" | "listening" | "quiet" | "unheard" | "no_address" | "no_collector" | "ignored";

  /** The engine's verdict, and the area that the radio points to. */
  status: string | null;
  room: string | null;
  confidence: number | null;
  evidence: string[];
  candidates: string[];
  moved_at: number | null;
  /** The policy's decision. `options` are the answers to an "ask". */
  action: "write" | "suggest" | "ask" | "leave";
  reason: string;
  suggested: string | null;
  options: string[];
  /** The step in which a person named its group. */
  name_step: string | null;
}

/** Devices that seem to share a room which has no name yet. */
export interface Group {
  id: number;
  devices: string[];
  guess: string | null;
}

export interface Walk {
  phase: "ready" | "walking" | "finishing" | "done";
  area: string | null;
  room_id: string | null;
  seconds: number;
  /** Seconds left in this room, when the message was sent. */
  left: number;
  walked: string[];
  heard: string[];
  responses: Record<string, number>;
  again: string[];
  /** The titles of receivers that have fallen silent, and the rooms that were spoiled by that. */
  silent: string[];
  interrupted: string[];
}

export interface WalkedRoom {
  id: string;
  area: string;
  start: number;
  seconds: number;
}

export interface CheckedRoom {
  area: string;
  found: string[];
  step_id: string | null;
}

export interface LightQuestion {
  id: number;
  /** How many lights are flashing together. */
  count: number;
  /** Whether these are all that were found in the room. */
  final: boolean;
}

/** Lights that flash in turn, until the person has pointed out the `absent` ones that are not in the room. */
export interface Lineup {
  id: number;
  devices: string[];
  absent: number;
  showing: string | null;
}

export interface LightCheck {
  phase: "scanning" | "asking" | "lineup" | "done";
  area: string;
  done: number;
  total: number;
  kind: "light" | "speaker";
  taps: number;
  question: LightQuestion | null;
  lineup: Lineup | null;
  found: string[];
  not_here: string[];
  unavailable: string[];

  rooms: CheckedRoom[];
  /** Why the last room could not be finished, as a key of the integration's exceptions. */
  error: { key: string; placeholders: Record<string, string> } | null;
}

/** Whether "turn off the light" works in an area. */
export interface Readiness {
  works: boolean;
  satellites: number;
  lights: number;
  unexposed: string[];
  missing: ("satellite" | "light" | "exposure")[];
}

export interface MovementSettings {
  hold_seconds: number;
  sensitivity: number;
}

export interface Home {
  loaded: true;
  automatic: boolean;
  status: string;
  receiving: boolean;
  receivers: { id: string; title: string; trouble: string | null; working: boolean }[];
  recorded: boolean;
  grouping: boolean;
  grouped_at: number | null;
  groups: Group[];
  adjoining: [string, string][];
  /** Null while an area's devices are silent. */
  movement: Record<string, boolean | null>;
  movement_settings: Record<string, MovementSettings>;
  counts: { total: number; with_area: number };
  readiness: Record<string, Readiness>;
  last_step: { id: string; kind: string; count: number } | null;
  walker: { id: string | null; name: string | null } | null;
  walked_rooms: WalkedRoom[];
  walked_every_room: boolean | null;
  walk: Walk | { phase: "idle" };
  light_check: LightCheck | { phase: "idle" };
}

/** One message of `csi_rooms/subscribe`: what has changed, or everything if `reset` is set. */
export interface Update {
  reset: boolean;
  home: Partial<Home> | { loaded: false };
  devices: Device[];
  removed: string[];
}

/** The response of an action that `take_back` can reverse. */
export interface Step {
  step_id: string | null;
  device_ids: string[];
}

export interface Series {
  /** Null for the average of the other rooms. */
  name: string | null;
  activity: (number | null)[];
}

export interface DeviceDetail {
  rate: number | null;
  series: Series[];
}

/** One second of `csi_rooms/movement/subscribe`, by area. */
export type MovementUpdate = Record<string, { probability: number | null; threshold: number }>;
