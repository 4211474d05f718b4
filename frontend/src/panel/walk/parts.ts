// What the steps of the guided walk share.

import { html, nothing } from "lit";

import { button, iconButton, type Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { App } from "../app.ts";

/** The heading says what to do now, and takes the focus when that changes, so that a screen reader announces it. */
export const step = (heading: string, body: Content, { prompt = true } = {}): Content =>
  html`<section class="card step">
    <h2 id="step" tabindex="-1" data-prompt=${prompt ? heading : nothing}>${heading}</h2>
    ${body}
  </section>`;

export function cancelButton(app: App): Content {
  const confirm = () => app.sheets.open({ kind: "end_walk" });
  return button("plain", t("walk.cancel"), app.tour.rooms.length ? confirm : app.tour.end);
}

/** A room that is done, with what it holds and a way to rename, redo or drop it. */
export function roomOutcome(app: App, area: string, body: Content): Content {
  const room = app.model.areaName(area);
  const mend = () => app.sheets.open({ kind: "mend_room", id: area });
  return html`<section class="outcome" aria-label=${room}>
    <div class="heading">
      <h3>${room}</h3>
      ${iconButton("mdi:pencil-outline", t("mend.title", { room }), mend)}
    </div>
    ${body}
  </section>`;
}

export function ring(fraction: number, label: string, figure: number, caption: string): Content {
  const percent = Math.round(fraction * 100);
  return html`<div
    class="ring"
    role="progressbar"
    aria-label=${label}
    aria-valuenow=${percent}
    aria-valuetext="${figure} ${caption}"
  >
    <svg viewBox="0 0 100 100" aria-hidden="true">
      <circle cx="50" cy="50" r="45" />
      <circle class="done" cx="50" cy="50" r="45" pathLength="100" style="stroke-dashoffset: ${100 - percent}" />
    </svg>
    <strong>${figure}</strong>
    <span class="quiet">${caption}</span>
  </div>`;
}
