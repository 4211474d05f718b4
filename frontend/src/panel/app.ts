import type { Hass } from "../common/hass.ts";
import type { Commands } from "./commands.ts";
import type { Live } from "./live.ts";
import type { Model } from "./model.ts";
import type { Sheets } from "./sheets/sheets.ts";
import type { Tour } from "./walk/tour.ts";

export const PANEL_URL = "/csi-rooms";
export const RECEIVERS_URL = `${PANEL_URL}/receivers`;
export const REPAIRS_URL = "/config/repairs";
export const SETTINGS_URL = "/config/integrations/integration/csi_rooms";

/** What is open on this screen. Everything else that the panel shows is the integration's state. */
export interface Screen {
  search: string;
  /** The names of the folds and lists that are not as they began. */
  toggled: ReadonlySet<string>;
  /** The ids of the ticked devices, while several are being selected. */
  selected?: ReadonlySet<string>;
  /** The id of the light check's question at which "another one stayed dark" is ticked. */
  missingIn?: number;
  /** How many rooms fit side by side. */
  columns: number;
}

/** What the panel gives its views. */
export interface App {
  readonly hass: Hass;
  readonly model: Model;
  readonly commands: Commands;
  readonly sheets: Sheets;
  readonly tour: Tour;
  readonly live: Live;
  readonly screen: Readonly<Screen>;
  change(changes: Partial<Screen>): void;
  toggle(name: string): void;
  /** Runs a command, says `done` or why it failed, and tells whether it succeeded. */
  attempt(command: () => Promise<unknown>, done?: string): Promise<boolean>;
  /** Performs an action that `take_back` can reverse, ends the sheet or selection, and says `done` with an Undo. */
  decide(action: string, data: object, done: string): Promise<void>;
}
