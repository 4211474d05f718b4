// What only a person can settle: devices between two rooms, groups whose room has no name, and suggestions.

import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";

import { button, iconButton, type Content } from "../../common/controls.ts";
import { allOf, t } from "../../common/localize.ts";
import type { Device, Group } from "../api.ts";
import type { App } from "../app.ts";
import { acceptAll, flash, release, setArea } from "../choices.ts";
import { explain } from "../explain.ts";
import { isHeard } from "../model.ts";
import { areaPicker } from "../picker.ts";
import { deviceChips, rows, shorten } from "../rows.ts";
import type { SheetContent } from "../sheets/sheets.ts";
import { selectButton } from "./selection.ts";

const MEMBERS_SHOWN = 6;
const QUESTIONS_AT_FIRST = 2;
const SUGGESTIONS_AT_FIRST = 4;

const nameGroup = (app: App, group: Group, area: string) =>
  app.decide("name_group", { group: group.id, area_id: area }, t("done.named", { room: app.model.areaName(area) }));

function blinkButton(app: App, group: Group): Content {
  const light = app.model.devicesOf(group.devices).find((device) => device.light && !device.never_flash);
  return light && button("plain", t("group.blink"), flash(app, light).run, { icon: "mdi:lightbulb-on-outline" });
}

export function groupSheet(app: App, group: Group): SheetContent {
  const members = app.model.devicesOf(group.devices);
  return {
    title: t("group.question", { count: members.length }),
    icon: "mdi:help",
    subtitle: t("common.devices", { count: members.length }),
    body: html`
      <p>${allOf(members.map((device) => device.name))}</p>
      <div class="actions start">${blinkButton(app, group)}</div>
      ${areaPicker(app, (area) => nameGroup(app, group, area), { likely: [group.guess] })}
    `,
  };
}

function groupQuestion(app: App, group: Group): Content {
  // A member that has a suggestion or a question of its own is listed there.
  const members = app.model.devicesOf(group.devices).filter((device) => app.model.standing(device) === "grouped");
  if (!members.length) return nothing;
  const { guess } = group;
  const more = group.devices.length - Math.min(members.length, MEMBERS_SHOWN);
  const open = () => app.sheets.open({ kind: "group", id: group.id });
  return html`<div class="card question">
    <h3>${t("group.question", { count: group.devices.length })}</h3>
    <div class="chips">
      ${deviceChips(app, members.slice(0, MEMBERS_SHOWN))}
      ${more ? html`<span class="quiet">${t("common.more", { count: more })}</span>` : nothing}
    </div>
    <div class="actions">
      ${blinkButton(app, group)}
      ${
        guess
          ? [
              button("plain", t("picker.another"), open),
              button("tonal", app.model.areaName(guess), () => app.attempt(() => nameGroup(app, group, guess))),
            ]
          : button("tonal", t("group.pick"), open)
      }
    </div>
  </div>`;
}

function deviceQuestion(app: App, device: Device): Content {
  const title = t("ask.title", { name: device.name });
  const { icon, label, run } = flash(app, device);
  const answer = (area: string) =>
    button("tonal", app.model.areaName(area), () => app.attempt(() => setArea(app, [device], area)));
  return html`<div class="card question" role="group" aria-label=${title}>
    <div class="heading">
      <h3>${title}</h3>
      ${device.can_flash ? iconButton(icon, label, run) : nothing}
    </div>
    <p class="quiet">${explain(app.model, device).full}</p>
    <div class="actions">
      ${button("plain", t("picker.another"), () => app.sheets.open({ kind: "device", id: device.id }))}
      ${device.options.map(answer)}
    </div>
  </div>`;
}

function suggestions(app: App, devices: Device[]): Content {
  if (!devices.length) return nothing;
  const undone = devices.filter((device) => device.owner === "cleared" && isHeard(device));
  const action: Content = [
    undone.length > 1 ? button("plain", t("choice.release"), () => release(app, undone)) : nothing,
    devices.length > 1 ? acceptAll(app, devices) : nothing,
  ];
  return html`<section class="card" aria-labelledby="suggestions">
    <div class="heading padded">
      <h3 id="suggestions">${t("suggestions.title")}</h3>
      ${devices.length > 1 ? selectButton(app) : nothing}
    </div>
    ${rows(app, "suggested", devices, { few: SUGGESTIONS_AT_FIRST, action })}
  </section>`;
}

export function questions(app: App): Content {
  const { model } = app;
  if (!model.withStanding("asked", "suggested", "grouped").length) return nothing;
  const [asked, more] = shorten(app, "asked", model.withStanding("asked"), QUESTIONS_AT_FIRST);
  return html`<section class="stack questions" aria-labelledby="questions">
    <h2 id="questions">${t("questions.title")}</h2>
    ${suggestions(app, model.withStanding("suggested"))}
    ${repeat(
      model.home.groups,
      (group) => group.id,
      (group) => groupQuestion(app, group),
    )}
    ${repeat(
      asked,
      (device) => device.id,
      (device) => deviceQuestion(app, device),
    )}
    ${more}
  </section>`;
}
