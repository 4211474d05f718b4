// What opens over the panel: one device, one unnamed group, the export, or a walk's cancelling.

import { button, h, icon, oneField } from "./dom.js";
import { choices } from "./lists.js";
import { blinkButton, groupMembers, nameGroup } from "./overview.js";
import { areaPicker } from "./picker.js";
import { plot } from "./plot.js";
import { count, explain, list, silence } from "./words.js";

/** `{ title, symbol, subtitle, action, body }` for what the app is showing, or nothing if that is gone. */
export function sheet(app) {
  const { model, shown } = app;
  if (!shown || !model.home?.loaded) return null;
  if (shown.recording) return recordingSheet(app);
  if (shown.cancelWalk) return ["ready", "walking"].includes(model.home.walk.phase) && cancelSheet(app);
  const device = model.device(shown.device);
  const group = model.home.groups.find(({ id }) => id === shown.group);
  return (device && deviceSheet(app, device)) ?? (group && groupSheet(app, group));
}

function deviceSheet(app, device) {
  const { model } = app;
  const { brief, full } = explain(model, device);
  const choose = (area) => model.send("choose", { device_id: device.id, area_id: area });
  const silent =
    (device.area || device.suggested) && !device.ignored && device.hearing !== "no_address" && silence(device);
  const moved = device.moved_at && new Date(device.moved_at * 1000).toLocaleDateString(model.hass.locale.language);
  return {
    title: device.name,
    symbol: model.deviceIcon(device),
    subtitle: brief,
    action: device.light && blinkButton(app, device, "round"),
    body: [
      h("p", { "aria-live": "polite" }, full, moved && ` It was moved on ${moved}, so only what came after counts.`),
      silent && h("p.quiet", null, silent.full),
      plot(app.detail?.series ?? []),
      h(
        "div.actions.start",
        null,
        choices(app, device).map(({ label, symbol, run }) =>
          button(label === "Accept" ? "filled" : "plain", { key: label, onclick: run }, icon(symbol), label),
        ),
      ),
      h("h3", null, device.area ? "Is it in another room?" : "Which room is it in?"),
      areaPicker(app, choose, {
        ticked: [device.area],
        likely: device.suggested ? [device.suggested] : device.area ? [] : device.candidates.slice(0, 2),
      }),
      address(app, device),
    ],
  };
}

function address(app, device) {
  const link = (mac) => app.attempt(() => app.model.send("link", { device_id: device.id, mac }));
  const source = { address: "found through its IP address", hand: "linked by you" }[device.link];
  const rate = app.detail?.rate > 0 && `${app.detail.rate.toFixed(1)} frames a second`;
  const wanted = ["no_address", "unheard"].includes(device.hearing);
  const field = {
    placeholder: "aa:bb:cc:dd:ee:ff",
    "aria-label": "Wi-Fi (MAC) address",
    autocapitalize: "off",
    spellcheck: "false",
  };
  return [
    wanted && h("h3", null, device.mac ? "Does it use another address on Wi-Fi?" : "Link its Wi-Fi address"),
    wanted && oneField(field, "Link", link),
    h(
      "div.foot",
      null,
      h("span.quiet.lines", null, [device.mac, source, rate].filter(Boolean).join(" · ")),
      device.link === "hand" && button("plain", { onclick: () => link(null) }, "Unlink"),
      h("a.plain", { href: `/config/devices/device/${device.id}` }, "Device page"),
    ),
  ];
}

function groupSheet(app, group) {
  const members = groupMembers(app.model, group);
  const light = members.find((device) => device.light);
  return {
    title: members.length > 1 ? "Which room are these in?" : "Which room is this in?",
    symbol: "mdi:help",
    subtitle: count(members.length, "device"),
    body: [
      h("p", null, list(members.map((device) => device.name))),
      light && h("div.actions.start", null, blinkButton(app, light)),
      areaPicker(app, (area) => nameGroup(app.model, group, area), { likely: [group.guess] }),
    ],
  };
}

function cancelSheet(app) {
  const { model } = app;
  const end = (how) => () => app.attempt(() => model.send(`walk/${how}`));
  return {
    title: "End the walk?",
    symbol: "mdi:walk",
    body: [
      h("p", null, `You have walked ${list(model.home.walk.walked.map((room) => model.areaName(room)))} so far.`),
      h(
        "div.actions",
        null,
        button("plain", { onclick: end("cancel") }, "Forget this walk"),
        button("filled", { onclick: end("finish") }, "Keep and finish"),
      ),
    ],
  };
}

function recordingSheet(app) {
  const download = async () => {
    const { path } = await app.model.hass.callWS({ type: "auth/sign_path", path: "/api/csi_rooms/recording" });
    Object.assign(document.createElement("a"), { href: path, download: "" }).click();
    app.show(null);
  };
  return {
    title: "Export a recording",
    symbol: "mdi:download",
    body: [
      h(
        "p",
        null,
        "A recording holds the measurements of your home, with the rooms that you chose as the true answers. ",
        h("code", null, "csi-rooms group"),
        " reads it and scores itself against them.",
      ),
      h(
        "p",
        null,
        "Addresses are replaced and device names left out, but it does show when people moved about. It is only saved to this device.",
      ),
      app.model.home.recorded
        ? h("div.actions", null, button("filled", { onclick: () => app.attempt(download) }, "Download"))
        : h("p.quiet", null, "Nothing has been recorded yet."),
    ],
  };
}
