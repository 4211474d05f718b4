// What the open sheet shows.

import { html } from "lit";

import { button } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { App } from "../app.ts";
import { groupSheet } from "../overview/questions.ts";
import { selectionSheet } from "../overview/selection.ts";
import { endWalkSheet, finishWalkSheet, leaveOutSheet, mendRoomSheet } from "../walk/sheets.ts";
import { deviceSheet } from "./device.ts";
import { roomSheet } from "./room.ts";
import type { SheetContent } from "./sheets.ts";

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
  const walking = app.tour.step === "pick" || app.tour.step === "room";
  switch (shown?.kind) {
    case "device": {
      const device = app.model.device(shown.id);
      return device && deviceSheet(app, device);
    }
    case "group": {
      const group = app.model.home.groups.find(({ id }) => id === shown.id);
      return group && groupSheet(app, group);
    }
    case "room":
    case "mend_room": {
      const area = app.hass.areas[shown.id];
      return area && (shown.kind === "room" ? roomSheet : mendRoomSheet)(app, area);
    }
    case "selection":
      return selectionSheet(app);
    case "end_walk":
      return walking ? endWalkSheet(app) : undefined;
    case "finish_walk":
      return walking ? finishWalkSheet(app) : undefined;
    case "leave_out":
      return leaveOutSheet(app);
    case "recording":
      return recordingSheet(app);
    case undefined:
      return undefined;
  }
}
