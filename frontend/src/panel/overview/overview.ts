// The panel's main view: what is wrong, how far things are, what needs an answer, the picture and the lists.

import { html, nothing } from "lit";

import { button, icon, type Content } from "../../common/controls.ts";
import { isKey, t } from "../../common/localize.ts";
import type { App } from "../app.ts";
import { takeBack } from "../choices.ts";
import { notices } from "../notices.ts";
import { deviceLists } from "./lists.ts";
import { picture } from "./picture.ts";
import { questions } from "./questions.ts";
import { selectionBar } from "./selection.ts";

/** What would place the devices that are left. It promises nothing for those that no walk can find. */
function advice({ model }: App): string {
  if (model.withStanding("flashable").length) return t("summary.flash");
  if (model.withStanding("waiting").some((device) => device.owner !== "cleared")) {
    return t(model.home.automatic ? "summary.automatic" : "summary.suggest");
  }
  return t(model.withStanding("asked", "suggested", "grouped").length ? "summary.answer" : "summary.manual");
}

function lastStep(app: App): Content {
  const step = app.model.home.last_step;
  const key = `step.${step?.kind ?? ""}`;
  if (!step || !isKey(key)) return nothing;
  return html`<div class="last-step">
    <span class="quiet">${t(key, { count: step.count })}</span>
    ${button("plain", t("choice.take_back"), () => takeBack(app, step.id), { icon: "mdi:undo" })}
  </div>`;
}

function summary(app: App): Content {
  const { counts, readiness, receiving } = app.model.home;
  const { total, with_area: housed } = counts;
  const left = total - housed;
  const placed = Math.min(housed, app.model.withStanding("placed").length);
  const rooms = Object.values(readiness);
  const working = rooms.filter((room) => room.works).length;

  let [title, text] = [t("summary.some", { count: housed, total }), advice(app)];
  if (!total) [title, text] = [t("summary.empty"), t("summary.empty.text")];
  else if (!left) [title, text] = [t("summary.all"), t("summary.all.text")];
  else if (!housed) title = t("summary.none", { count: left });

  const share = (count: number) => `width: ${(100 * count) / total}%`;
  const canWalk = total > 0 && (receiving || app.model.devices.some((device) => device.can_flash));
  const options = { icon: "mdi:walk", disabled: app.tour.taken };
  return html`<section class="card summary" aria-labelledby="summary">
    <div class="lines">
      <h2 id="summary">${title}</h2>
      ${
        housed && left
          ? html`<div class="meter">
              <i style=${share(placed)}></i><i class="chosen" style=${share(housed - placed)}></i>
            </div>`
          : nothing
      }
      ${
        rooms.length
          ? html`<p class="goal">
              ${icon("mdi:microphone-message")}${t("summary.goal", { working, count: rooms.length })}
            </p>`
          : nothing
      }
      <p class="quiet">${text}</p>
    </div>
    ${canWalk ? button(left ? "filled" : "tonal", t("walk.start"), () => app.tour.start(), options) : nothing}
    ${lastStep(app)}
  </section>`;
}

export function overview(app: App): Content {
  return html`<div class="stack">
    ${notices(app)} ${summary(app)}
    ${
      app.model.devices.length
        ? html`<div class="columns">${questions(app)}${picture(app)}${deviceLists(app)}</div>`
        : nothing
    }
    ${selectionBar(app)}
  </div>`;
}
