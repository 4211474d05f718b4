// What the open sheet shows.

import { html } from "lit";

import { button } from "../../common/controls.ts";
import { allOf, t } from "../../common/localize.ts";
import type { Group, Walk } from "../api.ts";
import type { App } from "../app.ts";
import { blinkButton, nameGroup } from "../overview/questions.ts";
import { areaPicker } from "../picker.ts";
import { deviceSheet } from "./device.ts";
import type { SheetContent } from "./sheets.ts";

function groupSheet(app: App, group: Group): SheetContent {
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

function endWalkSheet(app: App, walk: Walk): SheetContent {
  const end = (action: string) => () => app.attempt(() => app.commands.act(action));
  return {
    title: t("walk.end"),
    icon: "mdi:walk",
    body: html`
      <p>${t("walk.end.text", { rooms: allOf(walk.walked.map(app.model.areaName)) })}</p>
      <div class="actions">
        ${button("plain", t("walk.end.forget"), end("cancel_walk"))}
        ${button("filled", t("walk.end.keep"), end("finish_walk"))}
      </div>
    `,
  };
}

function recordingSheet(app: App): SheetContent {
  const download = async () => {
    const { url } = await app.commands.ask<{ url: string }>("export_recording");
    // The link names Home Assistant's own address, which may not be the one that this browser reaches it by.
    const { pathname, search } = new URL(url, location.origin);
    Object.assign(document.createElement("a"), { href: pathname + search, download: "" }).click();
    app.sheets.close();
  };
  return {
    title: t("recording.title"),
    icon: "mdi:download",
    body: html`
      <p>${t("recording.text")}</p>
      <p>${t("recording.privacy")}</p>
      ${
        app.model.home.recorded
          ? html`<div class="actions">${button("filled", t("recording.download"), () => app.attempt(download))}</div>`
          : html`<p class="quiet">${t("recording.empty")}</p>`
      }
    `,
  };
}

/** Gives nothing if no sheet is open, or if what it was about is gone. */
export function sheetContent(app: App): SheetContent | undefined {
  const { shown } = app.sheets;
  const { home, walk } = app.model;
  switch (shown?.kind) {
    case "device": {
      const device = app.model.device(shown.id);
      return device && deviceSheet(app, device);
    }
    case "group": {
      const group = home.groups.find(({ id }) => id === shown.id);
      return group && groupSheet(app, group);
    }
    case "end_walk":
      return walk?.phase === "ready" || walk?.phase === "walking" ? endWalkSheet(app, walk) : undefined;
    case "recording":
      return recordingSheet(app);
    case undefined:
      return undefined;
  }
}
