// The guided walk. Its state lives on the server, so a locked screen or a second phone shows the same step.

import { button, h, icon } from "./dom.js";
import { rows } from "./lists.js";
import { standing } from "./model.js";
import { collectorNotices, questions } from "./overview.js";
import { areaPicker } from "./picker.js";
import { deviceChip } from "./picture.js";
import { count, list, silence } from "./words.js";

const RESPONDERS_SHOWN = 6;
const RESPONDING = 0.15;

const send = (app, command, fields) => () => app.attempt(() => app.model.send(`walk/${command}`, fields));
const enter = (app, area) => app.model.send("walk/room", { area_id: area });
const cancel = (app) =>
  button(
    "plain",
    { onclick: app.model.home.walk.walked.length ? () => app.show({ cancelWalk: true }) : send(app, "cancel") },
    "Cancel walk",
  );
const expected = (model) => model.devices.filter((device) => !device.ignored && device.hearing !== "no_address");

// Each step's heading takes the focus when the step changes, so that a screen reader announces it.
const heading = (text) => h("h2", { tabindex: -1, "data-step": true }, text);

function ring(fraction, label, big, small) {
  const now = Math.round(fraction * 100);
  return h(
    "div.ring",
    { role: "progressbar", "aria-label": label, "aria-valuenow": now, "aria-valuetext": `${big} ${small}` },
    h(
      "svg",
      { viewBox: "0 0 100 100" },
      h("circle", { cx: 50, cy: 50, r: 45 }),
      h("circle.done", { cx: 50, cy: 50, r: 45, pathLength: 100, style: `stroke-dashoffset: ${100 - now}` }),
    ),
    h("strong", null, big),
    h("span.quiet", null, small),
  );
}

function check(app, walk) {
  const devices = expected(app.model);
  const heard = new Set(walk.heard);
  const missing = devices.filter((device) => !heard.has(device.id));
  const found = devices.length - missing.length;
  const why = (device) => (silence(device) ?? silence({ ...device, hearing: "listening" })).brief;
  return [
    h(
      "section.card.step",
      null,
      heading("Which devices can be heard?"),
      ring(found / Math.max(1, devices.length), "Devices heard", found, `of ${devices.length} heard`),
      h(
        "p",
        null,
        missing.length
          ? "Switch on any that are off at the wall: only those that are heard can be placed. "
          : "All of them answer. ",
        "Stand still for ten seconds before you go on. The walk works best while everyone else keeps still, pets and robot vacuums included.",
      ),
      h(
        "div.actions",
        null,
        cancel(app),
        button("filled", { disabled: !found, onclick: () => app.set({ checked: true }) }, "Continue"),
      ),
    ),
    missing.length > 0 &&
      h("section.card", null, h("h3.padded", null, "Not heard yet"), rows(app, "missing", missing, { describe: why })),
  ];
}

function pick(app, walk) {
  const last = walk.walked.at(-1);
  return h(
    "section.card.step",
    null,
    heading(last ? `${app.model.areaName(last)} is done` : "Which room are you in?"),
    h(
      "p",
      null,
      last ? "Go to the next room, and pick it once you are there." : "Go to any room, and pick it once you are there.",
    ),
    areaPicker(app, (area) => enter(app, area), { ticked: walk.walked, tick: "walked" }),
    h(
      "div.actions",
      null,
      cancel(app),
      last && button("filled", { onclick: send(app, "finish") }, `Finish with ${count(walk.walked.length, "room")}`),
    ),
  );
}

function walking(app, walk) {
  const { model } = app;
  const left = model.secondsLeft;
  // A room that is left in its first half does not count, so until then a slip can be put right.
  const early = left > walk.seconds / 2 + 1;
  const changing = `change ${walk.area}`;
  const strongest = model.devices
    .filter((device) => walk.responses[device.id] >= RESPONDING)
    .sort((one, other) => walk.responses[other.id] - walk.responses[one.id])
    .slice(0, RESPONDERS_SHOWN);
  return [
    h(
      "section.card.step",
      null,
      heading(`Walk around ${model.areaName(walk.area)}`),
      ring(1 - left / walk.seconds, "Time in this room", left, "seconds left"),
      h("p", null, "Keep moving, and pass close to each device. Stay inside the room. You can lock your screen."),
      h(
        "div.actions",
        null,
        cancel(app),
        button(
          "plain",
          {
            disabled: !early,
            "aria-expanded": String(early && app.isOpen(changing)),
            onclick: () => app.toggle(changing),
          },
          "Wrong room?",
        ),
      ),
      early &&
        app.isOpen(changing) &&
        areaPicker(app, (area) => (app.toggle(changing), enter(app, area)), { ticked: [walk.area] }),
    ),
    h(
      "section.card.responders",
      { "aria-label": "Responding devices" },
      h("h3", null, "Responding to you"),
      !strongest.length && h("p.quiet", null, "Nothing yet. Keep moving."),
      h(
        "ul",
        null,
        strongest.map((device) =>
          h(
            "li",
            { key: device.id },
            icon(model.deviceIcon(device)),
            h("span.name", null, device.name),
            h("div.meter", null, h("i", { style: `width: ${walk.responses[device.id] * 100}%` })),
          ),
        ),
      ),
    ),
  ];
}

function finishing() {
  return h(
    "section.card.step",
    null,
    heading("Working out the rooms"),
    h("div.spinner"),
    h("p", null, "This takes a few seconds."),
  );
}

function result(app, walk) {
  const { model } = app;
  const found = Map.groupBy(model.devices, (device) => device.area ?? (device.status === "placed" && device.suggested));
  const rooms = walk.walked;
  const total = rooms.reduce((sum, room) => sum + (found.get(room)?.length ?? 0), 0);
  const left = model.devices.filter((device) => ["waiting", "unheard"].includes(standing(device)));
  const names = walk.again.map((room) => model.areaName(room));
  return [
    h(
      "section.card.step",
      null,
      heading(total ? `${count(total, "device")} in ${count(rooms.length, "room")}` : "No device could be placed yet"),
      rooms.map((room) =>
        h(
          "section.outcome",
          { key: room, "aria-label": model.areaName(room) },
          h("h3", null, model.areaName(room)),
          h(
            "div.chips",
            null,
            found.get(room)?.map((device) => deviceChip(app, device)) ?? h("span.quiet", null, "No device yet"),
          ),
        ),
      ),
      names.length > 0 && h("p", null, `Walking ${list(names)} again would settle more devices.`),
      rooms.length === 1 && !total && h("p", null, "Rooms are told apart by comparing them, so walk at least two."),
      h(
        "div.actions",
        null,
        button("plain", { onclick: send(app, "start") }, names.length ? "Walk again" : "Walk more rooms"),
        button("filled", { onclick: send(app, "cancel") }, "Done"),
      ),
    ),
    questions(app),
    left.length > 0 && h("section.card", null, h("h3.padded", null, "Still without a room"), rows(app, "left", left)),
  ];
}

/** The name of the step that is showing, or null outside a walk. */
export function step(app) {
  const walk = app.model.home?.walk;
  if (!walk || walk.phase === "idle") return null;
  if (walk.phase !== "ready") return walk.phase;
  return app.checked || walk.walked.length ? "pick" : "check";
}

export function walkView(app) {
  const { home } = app.model;
  const name = step(app);
  const view = { check, pick, walking, finishing, done: result }[name];
  return h("div.walk", { key: name }, collectorNotices(home), view(app, home.walk));
}
