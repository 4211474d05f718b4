// What only a person can settle: groups whose room has no name, and suggestions.

import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";

import { button, type Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { Group } from "../api.ts";
import type { App } from "../app.ts";
import { blink, setArea } from "../choices.ts";
import { standing } from "../model.ts";
import { deviceChips, rows } from "../rows.ts";

const MEMBERS_SHOWN = 6;
const SUGGESTIONS_AT_FIRST = 3;

export const nameGroup = (app: App, group: Group, area: string): Promise<unknown> =>
  app.commands.send("name_group", { group: group.id, area_id: area });

export function blinkButton(app: App, group: Group): Content {
  const light = app.model.devicesOf(group.devices).find((device) => device.light);
  return light && button("plain", t("group.blink"), () => blink(app, light), { icon: "mdi:lightbulb-on-outline" });
}

function groupQuestion(app: App, group: Group): Content {
  const members = app.model.devicesOf(group.devices);
  const { guess } = group;
  const room = app.model.areaName(guess);
  const more = members.length - MEMBERS_SHOWN;
  const open = () => app.sheets.open({ kind: "group", id: group.id });
  return html`<section class="card question">
    <h3>${t("group.question", { count: members.length })}</h3>
    <div class="chips">
      ${deviceChips(app, members.slice(0, MEMBERS_SHOWN))}
      ${more > 0 ? html`<span class="quiet">${t("common.more", { count: more })}</span>` : nothing}
    </div>
    <div class="actions">
      ${blinkButton(app, group)}
      ${
        guess
          ? [
              button("plain", t("picker.another"), open),
              button("tonal", room, () => app.attempt(() => nameGroup(app, group, guess), t("done.named", { room }))),
            ]
          : button("tonal", t("group.pick"), open)
      }
    </div>
  </section>`;
}

export function questions(app: App): Content {
  const { groups } = app.model.home;
  const suggested = app.model.devices
    .filter((device) => standing(device) === "suggested")
    .sort((one, other) => other.confidence - one.confidence);
  if (!groups.length && !suggested.length) return nothing;
  const sure = suggested.filter((device) => device.status === "placed" && device.owner === "nobody");
  const acceptSure = () =>
    app.attempt(async () => {
      for (const device of sure) await setArea(app, device, device.suggested);
    });
  return html`<section class="questions" aria-labelledby="questions">
    <h2 id="questions">${t("questions.title")}</h2>
    ${repeat(
      groups,
      (group) => group.id,
      (group) => groupQuestion(app, group),
    )}
    ${
      suggested.length
        ? html`<section class="card" aria-labelledby="suggestions">
            <h3 id="suggestions" class="padded">${t("suggestions.title")}</h3>
            ${rows(app, "suggested", suggested, { few: SUGGESTIONS_AT_FIRST })}
            ${
              sure.length > 1
                ? html`<div class="below-rows">
                    ${button("plain", t("suggestions.accept_sure", { count: sure.length }), acceptSure)}
                  </div>`
                : nothing
            }
          </section>`
        : nothing
    }
  </section>`;
}
