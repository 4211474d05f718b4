// A device's activity above its room-mates', at the same moments. Peaks that line up are the evidence.

import { html, nothing } from "lit";

import type { Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { Series } from "../api.ts";

const HEIGHT = 20;

function strip({ name, activity }: Series, index: number): Content {
  const bars = activity.map((value, moment) =>
    value === null ? "" : `M${moment + 0.5} ${HEIGHT}v-${Math.max(1, value * HEIGHT).toFixed(1)}`,
  );
  return html`
    <span ?data-own=${index === 0}>${name ?? html`<i>${t("plot.other_rooms")}</i>`}</span>
    <svg
      viewBox="0 0 ${activity.length} ${HEIGHT}"
      preserveAspectRatio="none"
      ?data-own=${index === 0}
      aria-hidden="true"
    >
      <path d=${bars.join("")} />
    </svg>
  `;
}

/** `series` has the device first. */
export function plot(series: Series[]): Content {
  if (!series.length) return nothing;
  return html`<figure class="plot">
    <div>${series.map(strip)}</div>
    <figcaption class="quiet">${t(series.length > 1 ? "plot.together" : "plot.alone")}</figcaption>
  </figure>`;
}
