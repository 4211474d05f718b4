// Every device, listed by what it needs.

import { button, h, icon } from "./dom.js";
import { standing } from "./model.js";
import { explain } from "./words.js";

const ROWS_AT_FIRST = 6;
const LISTS = {
  placed: { title: "Placed for you", open: true },
  waiting: { title: "Waiting for a room", open: true },
  unheard: { title: "Cannot be heard", open: true },
  no_address: { title: "No Wi-Fi address", open: false },
  chosen: { title: "In rooms you chose", open: false },
  ignored: { title: "Ignored", open: false },
};

/** The one-tap choices that apply to a device. */
export function choices(app, device) {
  const choice = (label, symbol, command, done, fields) => ({
    label,
    symbol,
    run: () =>
      app.attempt(() => app.model.send(command, { device_id: device.id, ...fields }), `${device.name} ${done}`),
  });
  const accept = (area) =>
    choice("Accept", "mdi:check", "choose", `is in ${app.model.areaName(area)}`, { area_id: area });
  const ignore = choice("Ignore", "mdi:eye-off-outline", "ignore", "is ignored", { ignored: true });
  const keep = { ...accept(device.area), label: "Keep", symbol: "mdi:pin-outline" };
  return (
    {
      placed: [accept(device.area), choice("Undo", "mdi:undo", "undo", "has no area again"), ignore],
      suggested: device.area ? [accept(device.suggested), keep, ignore] : [accept(device.suggested), ignore],
      ignored: [choice("Stop ignoring", "mdi:eye-outline", "ignore", "is no longer ignored", { ignored: false })],
    }[standing(device)] ?? [ignore]
  );
}

function row(app, device, describe) {
  return h(
    "li.row",
    { key: device.id },
    button(
      "subject",
      { "aria-haspopup": "dialog", onclick: () => app.show({ device: device.id }) },
      h("span.badge", null, icon(app.model.deviceIcon(device))),
      h("span.lines", null, h("span", null, device.name), h("span.quiet", null, describe(device))),
    ),
    choices(app, device)
      .slice(0, 2)
      .map(({ label, symbol, run }) =>
        button(
          "round",
          { key: label, title: label, "aria-label": `${label}: ${device.name}`, onclick: run },
          icon(symbol),
        ),
      ),
  );
}

/** The first few of these devices, and all of them on request. */
export function rows(
  app,
  name,
  devices,
  { few = ROWS_AT_FIRST, describe = (one) => explain(app.model, one).brief } = {},
) {
  const long = devices.length > few + 1;
  const all = !long || app.isOpen(`all ${name}`);
  return [
    h(
      "ul",
      null,
      (all ? devices : devices.slice(0, few)).map((device) => row(app, device, describe)),
    ),
    long &&
      button(
        "plain.show-all",
        { "aria-expanded": String(all), onclick: () => app.toggle(`all ${name}`) },
        all ? "Show fewer" : `Show all ${devices.length}`,
      ),
  ];
}

function fold(app, name, devices) {
  const { title, open: atFirst } = LISTS[name];
  const open = atFirst !== app.isOpen(name);
  return h(
    "section.fold",
    { key: name, "aria-label": title },
    h(
      "h3",
      null,
      button(
        "subject",
        { "aria-expanded": String(open), onclick: () => app.toggle(name) },
        h("span.lines", null, title),
        h("span.quiet", null, devices.length),
        icon(open ? "mdi:chevron-up" : "mdi:chevron-down"),
      ),
    ),
    open && rows(app, name, devices),
  );
}

function matches(app) {
  const { model } = app;
  const words = app.search.toLowerCase().split(/\s+/);
  const found = model.devices.filter((device) => {
    const text = `${device.name} ${device.area ? model.areaName(device.area) : ""} ${device.mac ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return found.length
    ? rows(app, "found", found, { few: 25 })
    : h("p.quiet.padded", { role: "status" }, "No device matches.");
}

export function deviceLists(app) {
  const lists = Map.groupBy(app.model.devices, standing);
  const oninput = (event) => app.set({ search: event.target.value.trim() });
  return h(
    "section.lists",
    { "aria-labelledby": "devices" },
    h("h2", { id: "devices" }, "Devices"),
    h(
      "div.card",
      null,
      h(
        "div.search",
        null,
        icon("mdi:magnify"),
        h("input", {
          type: "search",
          value: app.search,
          placeholder: "Search",
          "aria-label": "Search devices",
          oninput,
        }),
      ),
      app.search ? matches(app) : Object.keys(LISTS).map((name) => lists.has(name) && fold(app, name, lists.get(name))),
    ),
  );
}
