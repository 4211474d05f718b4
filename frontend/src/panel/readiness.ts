// Whether "turn off the light" works in an area, and what is missing if it does not.

import { html, nothing } from "lit";

import { icon, type Content } from "../common/controls.ts";
import { t } from "../common/localize.ts";
import type { Readiness } from "./api.ts";

function brief({ works, missing, lights, unexposed }: Readiness): string {
  if (missing.includes("light")) return t(missing.includes("satellite") ? "ready.no_both" : "ready.no_light");
  if (missing.includes("satellite")) return t("ready.no_satellite");
  return works && !unexposed.length
    ? t("ready.works", { count: lights })
    : t("ready.unexposed", { count: unexposed.length });
}

export function readinessLine(readiness: Readiness | undefined): Content {
  if (!readiness) return nothing;
  const whole = readiness.works && !readiness.unexposed.length;
  return html`<p class="readiness" ?data-works=${whole}>
    ${icon(whole ? "mdi:check-circle" : "mdi:circle-off-outline")}<span>${brief(readiness)}</span>
  </p>`;
}
