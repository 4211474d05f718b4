// What the steps of the guided walk share.

import { html } from "lit";

import { button, type Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { Walk } from "../api.ts";
import type { App } from "../app.ts";

/** A step's heading takes the focus when the step changes, so that a screen reader announces it. */
export const step = (heading: string, body: Content): Content =>
  html`<section class="card step">
    <h2 tabindex="-1" data-step>${heading}</h2>
    ${body}
  </section>`;

export const perform = (app: App, action: string, data?: object) => (): Promise<boolean> =>
  app.attempt(() => app.commands.act(action, data));

export function cancelButton(app: App, walk: Walk): Content {
  const confirm = () => app.sheets.open({ kind: "end_walk" });
  return button("plain", t("walk.cancel"), walk.walked.length ? confirm : perform(app, "cancel_walk"));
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
