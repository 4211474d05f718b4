// What is wrong, or who else is at work, said at the top of a view.

import { html, nothing } from "lit";

import { button, notice, type Content } from "../common/controls.ts";
import { t } from "../common/localize.ts";
import { RECEIVERS_URL, REPAIRS_URL, SETTINGS_URL, type App } from "./app.ts";

export const link = (url: string, label: string): Content => html`<a class="plain" href=${url}>${label}</a>`;

export const settingsLink = (): Content => link(SETTINGS_URL, t("common.settings"));

export const repairsLink = (): Content => link(REPAIRS_URL, t("common.repairs"));

export function notices({ model: { home }, tour }: App): Content {
  const troubled = home.receivers.filter((receiver) => receiver.trouble);
  const name = home.walker?.name;
  return [
    tour.taken
      ? notice(
          "info",
          name ? t("taken.title", { name }) : t("taken.unnamed"),
          t("taken.text"),
          button("plain", t("taken.take_over"), tour.takeOver),
        )
      : nothing,
    home.status === "engine_error" ? notice("error", t("engine.title"), t("engine.text"), repairsLink()) : nothing,
    troubled.map(({ title }) =>
      notice(
        "error",
        t("trouble.title", { name: title }),
        t("trouble.text"),
        link(RECEIVERS_URL, t("receivers.title")),
      ),
    ),
  ];
}
