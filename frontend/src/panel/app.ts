import type { Hass } from "../common/hass.ts";
import type { Commands } from "./commands.ts";
import type { Model } from "./model.ts";
import type { Sheets } from "./sheets/sheets.ts";

export const SETTINGS_URL = "/config/integrations/integration/csi_rooms";

/** What is open on this screen. Everything else that the panel shows is the integration's state. */
export interface Screen {
  search: string;
  /** The names of the folds and lists that are not as they began. */
  toggled: ReadonlySet<string>;
  /** Whether the walk's opening step has been passed. */
  walkPrepared: boolean;
  /** How many rooms fit side by side. */
  columns: number;
}

/** What the panel gives its views. */
export interface App {
  readonly hass: Hass;
  readonly model: Model;
  readonly commands: Commands;
  readonly sheets: Sheets;
  readonly screen: Readonly<Screen>;
  change(changes: Partial<Screen>): void;
  toggle(name: string): void;
  /** Runs a command, says `done` or why it failed, and tells whether it succeeded. */
  attempt(command: () => Promise<unknown>, done?: string): Promise<boolean>;
}
