// Areas and floors, as the panel and the card show them.

import type { Area, Floor, Hass } from "./hass.ts";
import { byName, t } from "./localize.ts";

const USUAL_ROOMS = [
  ["room.living", "mdi:sofa"],
  ["room.kitchen", "mdi:stove"],
  ["room.bedroom", "mdi:bed"],
  ["room.bathroom", "mdi:shower"],
  ["room.hall", "mdi:door"],
  ["room.office", "mdi:desk"],
  ["room.dining", "mdi:silverware-fork-knife"],
] as const;

/** The names of rooms that most homes have. */
export const usualRooms = (): string[] => USUAL_ROOMS.map(([key]) => t(key));

export const areaIcon = (area: Area): string =>
  area.icon ?? USUAL_ROOMS.find(([key]) => byName(area, { name: t(key) }) === 0)?.[1] ?? "mdi:texture-box";

export const sortedAreas = (hass: Hass): Area[] => Object.values(hass.areas).sort(byName);

/** Groups areas by floor, from the lowest up. Those on no floor come last. */
export function byFloor(hass: Hass, areas: Area[]): [Floor | undefined, Area[]][] {
  const floors = Object.values(hass.floors).sort(
    (one, other) => (one.level ?? Infinity) - (other.level ?? Infinity) || byName(one, other),
  );
  return [...floors, undefined]
    .map((floor): [Floor | undefined, Area[]] => [
      floor,
      areas.filter((area) => hass.floors[area.floor_id ?? ""] === floor),
    ])
    .filter(([, members]) => members.length);
}
