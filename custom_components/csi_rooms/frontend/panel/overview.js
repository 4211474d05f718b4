// The panel's main view: what is wrong, how far things are, what needs an answer, the picture and the lists.

import { button, h, icon } from "./dom.js";
import { deviceLists, rows } from "./lists.js";
import { standing } from "./model.js";
import { deviceChip, picture } from "./picture.js";
import { count } from "./words.js";

export const SETTINGS = "/config/integrations/integration/csi_rooms";
const MEMBERS_SHOWN = 6;

export function notice(level, title, text, action) {
  return h(
    "div.notice",
    { key: title, "data-level": level, role: level === "error" ? "alert" : "status" },
    icon(level === "error" ? "mdi:alert-circle-outline" : "mdi:alert-outline"),
    h("div.lines", null, h("strong", null, title), h("span", null, text)),
    action,
  );
}

export const settingsLink = () => h("a.plain", { href: SETTINGS }, "Settings");

export function collectorNotices({ collectors }) {
  return collectors.flatMap(({ title, state, problems }) => {
    const name = `Collector “${title}”`;
    if (state === "refused") {
      return notice("error", `${name} refuses the token`, "Enter its current token in the settings.", settingsLink());
    }
    if (state === "down") {
      const text =
        "Check that the collector is running. Rooms stay as they are, and what it records meanwhile is fetched when it is back.";
      return notice("error", `${name} does not answer`, text, settingsLink());
    }
    if (state === "unusable") {
      return notice(
        "error",
        `${name} cannot be used`,
        "It answers, but not as expected. Repairs says why.",
        settingsLink(),
      );
    }
    return problems.length ? notice("warning", `${name} needs a look`, problems.join(" ")) : [];
  });
}

function summary(app) {
  const { devices, home } = app.model;
  // A device that has no address and no room may well not be on Wi-Fi, so it is not counted as work left to do.
  const counted = devices.filter((device) => device.area || !["ignored", "no_address"].includes(standing(device)));
  const placed = counted.filter((device) => device.owner === "us").length;
  const housed = counted.filter((device) => device.area).length;
  const listening = home.collectors.some((collector) => collector.state === "up");
  const left = counted.length - housed;

  let title = `${housed} of ${count(counted.length, "device")} ${housed === 1 ? "has" : "have"} a room`;
  let text = `The rest ${home.automatic ? "are placed" : "get a suggestion"} as people move about, or in minutes with a guided walk.`;
  if (!counted.length) {
    [title, text] = [
      "No Wi-Fi devices yet",
      "Add your lights and voice satellites to Home Assistant, and they will appear here.",
    ];
  } else if (!left) {
    [title, text] = ["Every device has a room", "New devices, and ones that you move, are noticed by themselves."];
  } else if (!housed) {
    title = `${count(counted.length, "device")} to find a room for`;
    text =
      "Moving about a room disturbs the Wi-Fi of the devices in it. Walk around each room for under a minute, and they are placed for you.";
  }
  const share = (number) => `width: ${(100 * number) / counted.length}%`;
  return h(
    "section.card.summary",
    { "aria-labelledby": "summary" },
    h(
      "div.lines",
      null,
      h("h2", { id: "summary" }, title),
      housed > 0 &&
        left > 0 &&
        h("div.meter", null, h("i", { style: share(placed) }), h("i.chosen", { style: share(housed - placed) })),
      h("p.quiet", null, text),
    ),
    counted.length > 0 &&
      button(
        left ? "filled" : "tonal",
        { disabled: !listening, onclick: () => app.attempt(() => app.model.send("walk/start")) },
        icon("mdi:walk"),
        "Start guided walk",
      ),
  );
}

export function blinkButton(app, light, style = "plain") {
  const onclick = () => app.attempt(() => app.model.send("blink", { device_id: light.id }));
  const title = `Blink ${light.name}`;
  return button(style, { title, onclick }, icon("mdi:lightbulb-on-outline"), style === "plain" && "Blink a light");
}

export const nameGroup = (model, group, area) => model.send("name_group", { group: group.id, area_id: area });

export const groupMembers = (model, group) => group.devices.map((id) => model.device(id));

function question(app, group) {
  const { model } = app;
  const members = groupMembers(model, group);
  const light = members.find((device) => device.light);
  const guess = group.guess && model.areaName(group.guess);
  return h(
    "section.card.question",
    { key: group.id },
    h("h3", null, members.length > 1 ? "Which room are these in?" : "Which room is this in?"),
    h(
      "div.chips",
      null,
      members.slice(0, MEMBERS_SHOWN).map((device) => deviceChip(app, device)),
      members.length > MEMBERS_SHOWN && h("span.quiet", null, `and ${members.length - MEMBERS_SHOWN} more`),
    ),
    h(
      "div.actions",
      null,
      light && blinkButton(app, light),
      button(
        guess ? "plain" : "tonal",
        { "aria-haspopup": "dialog", onclick: () => app.show({ group: group.id }) },
        guess ? "Another room" : "Pick a room",
      ),
      guess &&
        button(
          "tonal",
          { onclick: () => app.attempt(() => nameGroup(model, group, group.guess), `They are in ${guess}`) },
          h("span", null, guess),
        ),
    ),
  );
}

export function questions(app) {
  const { groups } = app.model.home;
  const suggested = app.model.devices
    .filter((device) => standing(device) === "suggested")
    .sort((one, other) => other.confidence - one.confidence);
  const sure = suggested.filter((device) => device.status === "placed" && device.owner === "nobody");
  const acceptSure = async () => {
    for (const { id, suggested } of sure) await app.model.send("choose", { device_id: id, area_id: suggested });
  };
  return (
    groups.length + suggested.length > 0 &&
    h(
      "section.questions",
      { "aria-labelledby": "questions" },
      h("h2", { id: "questions" }, "Needs your answer"),
      groups.map((group) => question(app, group)),
      suggested.length > 0 &&
        h(
          "section.card",
          { "aria-label": "Suggestions" },
          h("h3.padded", null, "Suggestions"),
          rows(app, "suggested", suggested, { few: 3 }),
          sure.length > 1 &&
            button(
              "plain.show-all",
              { onclick: () => app.attempt(acceptSure) },
              `Accept the ${sure.length} that are sure`,
            ),
        ),
    )
  );
}

export function overview(app) {
  const { home, devices } = app.model;
  return h(
    "div.overview",
    null,
    collectorNotices(home),
    summary(app),
    devices.length > 0 && h("div.columns", null, questions(app), picture(app), deviceLists(app)),
  );
}
