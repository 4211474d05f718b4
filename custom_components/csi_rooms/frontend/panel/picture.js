// The home as a picture: rooms with their devices, the ways between them, and where there is movement.

import { button, h, icon } from "./dom.js";
import { arrange } from "./layout.js";
import { areaIcon, byName } from "./model.js";
import { count, explain, list } from "./words.js";

export function picture(app) {
  const { model } = app;
  const { adjoining, movement } = model.home;
  const members = Map.groupBy(model.devices, (device) => device.area);
  const rooms = model.areas.filter(({ area_id }) => members.has(area_id) || area_id in movement);
  if (!rooms.length) {
    return h(
      "section.picture.empty",
      { "aria-label": "Your home" },
      icon("mdi:floor-plan"),
      h("p", null, "Your rooms will appear here as devices are placed."),
    );
  }
  const floors = [...Map.groupBy(rooms, (room) => model.hass.floors[room.floor_id])].sort(
    ([one], [other]) =>
      (one?.level ?? Infinity) - (other?.level ?? Infinity) || (one && other ? byName(one, other) : !one - !other),
  );
  return h(
    "section.picture",
    { "aria-labelledby": "picture" },
    h("h2", { id: "picture" }, "Your home"),
    floors.map(([floor, areas]) =>
      h(
        "div",
        { key: floor?.floor_id ?? "" },
        floors.length > 1 && h("p.floor", null, floor?.name ?? "Other areas"),
        plan(app, areas, members),
      ),
    ),
    h(
      "p.legend",
      { "aria-hidden": "true" },
      h("span", null, h("i.swatch", { "data-owner": "us" }), "Placed for you"),
      h("span", null, h("i.swatch"), "Chosen by you"),
      adjoining.length > 0 && h("span", null, h("i.way"), "Rooms adjoin"),
    ),
  );
}

function plan(app, areas, members) {
  const ids = areas.map((area) => area.area_id);
  const pairs = app.model.home.adjoining.filter((pair) => pair.every((id) => ids.includes(id)));
  const columns = Math.min(app.columns, Math.max(2, Math.ceil(Math.sqrt(ids.length))));
  const cells = arrange(ids, pairs, columns);
  // Fewer devices show at first where the rooms would not fit on a screen.
  const few = ids.length / columns > 3 ? 2 : 5;
  const inReadingOrder = areas.toSorted((one, other) => {
    const [[x, y], [otherX, otherY]] = [cells.get(one.area_id), cells.get(other.area_id)];
    return y - otherY || x - otherX;
  });
  return h(
    "div.plan",
    { style: `--columns: ${columns}` },
    pairs.map((pair) => door(...pair.map((id) => cells.get(id)))),
    inReadingOrder.map((area) => room(app, area, cells.get(area.area_id), members.get(area.area_id) ?? [], few)),
  );
}

const inCell = ([column, row]) => `grid-area: ${row + 1} / ${column + 1}`;

// Rooms that could not be drawn side by side get no door. Each room names its neighbours in any case.
function door(one, other) {
  const [from, to] = one[1] < other[1] || (one[1] === other[1] && one[0] < other[0]) ? [one, other] : [other, one];
  const side = { "1,0": "right", "0,1": "below", "1,1": "below-right", "-1,1": "below-left" }[
    [to[0] - from[0], to[1] - from[1]]
  ];
  return side && h("i.door", { style: inCell(from), "data-side": side });
}

function room(app, area, cell, devices, few) {
  const { model } = app;
  const id = area.area_id;
  const moving = model.home.movement[id];
  const neighbours = model.home.adjoining
    .filter((pair) => pair.includes(id))
    .flat()
    .filter((other) => other !== id);
  const all = app.isOpen(`room ${id}`) || devices.length <= few + 1;
  const state = { true: "Movement", false: "No movement", null: "No signal" }[moving];
  return h(
    "section.room",
    { key: id, style: inCell(cell), "data-moving": moving === true, "aria-label": area.name },
    h(
      "header",
      null,
      h("span.badge", null, icon(moving ? "mdi:walk" : areaIcon(area))),
      h("div", null, h("h3", null, area.name), h("p.quiet", null, state ?? count(devices.length, "device"))),
    ),
    h(
      "div.chips",
      null,
      (all ? devices : devices.slice(0, few)).map((device) => deviceChip(app, device)),
      devices.length > few + 1 &&
        button(
          "chip.more",
          { "aria-expanded": String(all), onclick: () => app.toggle(`room ${id}`) },
          all ? "Show fewer" : `${devices.length - few} more`,
        ),
    ),
    neighbours.length > 0 &&
      h("p.quiet.next-to", null, `Next to ${list(neighbours.map((other) => model.areaName(other)))}`),
  );
}

export function deviceChip(app, device) {
  return button(
    "chip",
    {
      key: device.id,
      title: `${device.name}: ${explain(app.model, device).brief}`,
      "data-owner": device.owner,
      "aria-haspopup": "dialog",
      onclick: () => app.show({ device: device.id }),
    },
    icon(app.model.deviceIcon(device)),
    h("span", null, device.name),
  );
}
