// The panel's main view: what is wrong, how far things are, what needs an answer, the picture and the lists.

import { html, nothing } from "lit";

import { button, type Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { App } from "../app.ts";
import { receiverNotices } from "../notices.ts";
import { deviceLists } from "./lists.ts";
import { picture } from "./picture.ts";
import { questions } from "./questions.ts";

function summary(app: App): Content {
  const { devices, home } = app.model;
  const counted = devices.filter((device) => device.area ?? !device.ignored);
  const placed = counted.filter((device) => device.owner === "us").length;
  const housed = counted.filter((device) => device.area).length;
  const left = counted.length - housed;

  let title = t("summary.some", { count: housed, total: counted.length });
  let text = t(home.automatic ? "summary.some.automatic" : "summary.some.suggest");
  if (!counted.length) [title, text] = [t("summary.empty"), t("summary.empty.text")];
  else if (!left) [title, text] = [t("summary.all"), t("summary.all.text")];
  else if (!housed) [title, text] = [t("summary.none", { count: left }), t("summary.none.text")];

  const share = (count: number) => `width: ${(100 * count) / counted.length}%`;
  const start = () => app.attempt(() => app.commands.act("start_walk"));
  const disabled = !home.collectors.some((collector) => collector.state === "up");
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
      <p class="quiet">${text}</p>
    </div>
    ${counted.length ? button(left ? "filled" : "tonal", t("walk.start"), start, { icon: "mdi:walk", disabled }) : nothing}
  </section>`;
}

export function overview(app: App): Content {
  const { home, devices } = app.model;
  return html`<div class="overview">
    ${receiverNotices(home)} ${summary(app)}
    ${devices.length ? html`<div class="columns">${questions(app)}${picture(app)}${deviceLists(app)}</div>` : nothing}
  </div>`;
}
