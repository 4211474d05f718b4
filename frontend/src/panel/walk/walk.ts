// The guided walk. Its state lives in the integration, so a locked screen or a reload shows the same step.

import { html } from "lit";
import { keyed } from "lit/directives/keyed.js";

import { notice, spinner, type Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { App } from "../app.ts";
import { step } from "./parts.ts";
import { pick } from "./pick.ts";
import { prepare } from "./prepare.ts";
import { result } from "./result.ts";
import { room } from "./room.ts";
import type { TourStep } from "./tour.ts";

const STEPS: Record<TourStep, (app: App) => Content> = {
  prepare,
  pick,
  room,
  finishing: () =>
    step(
      t("walk.finishing"),
      html`${spinner()}
        <p>${t("walk.finishing.text")}</p>`,
    ),
  result,
};

export function walkView(app: App, name: TourStep): Content {
  const silent = name === "result" ? [] : (app.model.walk?.silent ?? []);
  // The notice comes last, so that it moves no button from under a finger. It sticks to the bottom of the screen.
  return html`<div class="stack narrow">
    ${keyed(name, STEPS[name](app))}
    <div class="stack pinned">
      ${silent.map((name) => notice("error", t("walk.silent", { name }), t("walk.silent.text")))}
    </div>
  </div>`;
}
