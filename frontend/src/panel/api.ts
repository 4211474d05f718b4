// What the integration tells the panel. `panel/views.py` is the other end.

export type Hearing = "no_address" | "unheard" | "quiet" | "listening" | "no_collector" | "heard" | "ignored";

export interface Device {
  id: string;
  name: string;
  mac: string | null;
  link: string | null;
  light: boolean;
  area: string | null;
  owner: "us" | "person" | "nobody" | "cleared";
  ignored: boolean;
  hearing: Hearing;
  ping: "yes" | "off" | "no_ip" | "battery";
  suggested: string | null;
  status: string;
  doubted: boolean;
  /** The area that the radio points to. */
  room: string | null;
  confidence: number;
  evidence: string[];
  candidates: string[];
  moved_at: number | null;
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
  seconds: number;
  /** Seconds left in this room, when the message was sent. */
  left: number;
  walked: string[];
  heard: string[];
  responses: Record<string, number>;
  again: string[];
}

export interface Collector {
  title: string;
  state: "up" | "down" | "refused" | "unusable";
  problems: string[];
}

export interface Home {
  loaded: true;
  automatic: boolean;
  collectors: Collector[];
  recorded: boolean;
  grouping: boolean;
  grouped_at: number | null;
  groups: Group[];
  adjoining: [string, string][];
  /** By area. Null while its devices are silent. */
  movement: Record<string, boolean | null>;
  walk: Walk | { phase: "idle" };
}

/** One message of `csi_rooms/subscribe`: what has changed, or everything if `reset` is set. */
export interface Update {
  reset: boolean;
  home: Partial<Home> | { loaded: false };
  devices: Device[];
  removed: string[];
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
