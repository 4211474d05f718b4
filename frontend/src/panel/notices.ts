// What is wrong with the receivers, said at the top of the overview and of the walk.

import { html, nothing } from "lit";

import { notice, type Content } from "../common/controls.ts";
import { t } from "../common/localize.ts";
import type { Home } from "./api.ts";
import { SETTINGS_URL } from "./app.ts";

export const settingsLink = (): Content => html`<a class="plain" href=${SETTINGS_URL}>${t("common.settings")}</a>`;

export function receiverNotices({ collectors }: Home): Content {
  return collectors.map(({ title: name, state, problems }) => {
    if (state !== "up") {
      return notice("error", t(`collector.${state}`, { name }), t(`collector.${state}.text`), settingsLink());
    }
    return problems.length ? notice("warning", t("collector.problems", { name }), problems.join(" ")) : nothing;
  });
}
