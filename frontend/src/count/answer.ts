// The result of a count, with where its number comes from and whom it cannot include.

import { html, nothing } from "lit";

import type { Content } from "../common/controls.ts";
import { allOf, t } from "../common/localize.ts";
import type { Count } from "./share.ts";

function origin({ sources, speakers, carried_phones }: Count): string {
  const parts = [
    sources.includes("voices") && t("count.voices", { count: speakers }),
    sources.includes("phones") && t("count.phones", { count: carried_phones }),
  ].filter((part) => part !== false);
  if (parts.length) return t("count.from", { sources: allOf(parts) });
  return t(sources.includes("movement") ? "count.from_movement" : "count.nobody");
}

export function answer(room: string, count: Count, notes: string[]): Content {
  const { people, low, high } = count;
  return html`
    <p class="figure large">${high === null && people ? `${people}+` : people}</p>
    <h2>${t("count.people", { count: people, room })}</h2>
    <p>${origin(count)}</p>
    ${high !== null && low < high ? html`<p>${t("count.range", { low, high })}</p>` : nothing}
    <p class="quiet">${[t("count.silent_people"), ...notes].join(" ")}</p>
    <p class="quiet">${t("count.dropped")}</p>
  `;
}
