// The small pieces that every view is made of.

import { html, nothing, type TemplateResult } from "lit";
import { ifDefined } from "lit/directives/if-defined.js";

import { fire, type Hass } from "./hass.ts";
import { t } from "./localize.ts";

/** Anything that Lit can draw. */
export type Content = TemplateResult | string | typeof nothing | undefined | Content[];

export const icon = (name: string): TemplateResult => html`<ha-icon .icon=${name} aria-hidden="true"></ha-icon>`;

interface ButtonOptions {
  icon?: string;
  disabled?: boolean;
  /** For screen readers, where the visible label does not say what the button acts on. */
  name?: string;
  expanded?: boolean;
}

export function button(
  style: "filled" | "tonal" | "plain",
  label: string,
  press: () => unknown,
  options: ButtonOptions = {},
): TemplateResult {
  return html`<button
    type="button"
    class=${style}
    ?disabled=${options.disabled}
    aria-label=${ifDefined(options.name)}
    aria-expanded=${ifDefined(options.expanded)}
    @click=${press}
  >
    ${options.icon && icon(options.icon)}<span>${label}</span>
  </button>`;
}

export function iconButton(symbol: string, label: string, press: () => unknown): TemplateResult {
  return html`<button type="button" class="round" title=${label} aria-label=${label} @click=${press}>
    ${icon(symbol)}
  </button>`;
}

const NOTICE_ICONS = {
  info: "mdi:information-outline",
  warning: "mdi:alert-outline",
  error: "mdi:alert-circle-outline",
};

export function notice(level: keyof typeof NOTICE_ICONS, title: string, text: Content, action?: Content): Content {
  return html`<div class="notice" data-level=${level} role=${level === "error" ? "alert" : "status"}>
    ${icon(NOTICE_ICONS[level])}
    <div class="lines"><strong>${title}</strong><span>${text}</span></div>
    ${action}
  </div>`;
}

export const spinner = (): TemplateResult =>
  html`<div class="spinner" role="progressbar" aria-label=${t("common.loading")}></div>`;

export function checkbox(label: Content, checked: boolean, change: (checked: boolean) => unknown): TemplateResult {
  const changed = (event: Event) => change((event.target as HTMLInputElement).checked);
  return html`<label class="checkbox"><input type="checkbox" .checked=${checked} @change=${changed} />${label}</label>`;
}

export const meter = (fraction: number): TemplateResult =>
  html`<div class="meter"><i style="width: ${100 * fraction}%"></i></div>`;

/** A form whose one field is handed to `use`, and emptied if that succeeds. */
export function oneField(
  field: { label: string; placeholder: string; verb: string; literal?: boolean },
  use: (text: string) => Promise<boolean>,
): TemplateResult {
  const submit = async (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const text = form.querySelector("input")?.value.trim();
    if (text && (await use(text))) form.reset();
  };
  return html`<form class="one-field" @submit=${submit}>
    <input
      type="text"
      required
      maxlength="100"
      autocomplete="off"
      autocapitalize=${field.literal ? "off" : "sentences"}
      spellcheck=${!field.literal}
      aria-label=${field.label}
      placeholder=${field.placeholder}
    />
    <button class="tonal">${field.verb}</button>
  </form>`;
}

/** The bar at the top of a page, with the button for Home Assistant's sidebar where that is hidden. */
export function toolbar(
  page: HTMLElement & { hass: Hass; narrow: boolean },
  title: string,
  actions?: Content,
): Content {
  const hidden = page.narrow || page.hass.dockedSidebar === "always_hidden";
  return html`<header class="toolbar">
    ${hidden ? iconButton("mdi:menu", t("common.sidebar"), () => fire(page, "hass-toggle-menu")) : nothing}
    <h1>${title}</h1>
    ${actions}
  </header>`;
}
