import { LitElement, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";

import type { Hass } from "./hass.ts";
import { language, setLanguage } from "./localize.ts";

/** An element that Home Assistant hands its state to. It draws once the user's language is loaded. */
export abstract class HassElement extends LitElement {
  @property({ attribute: false }) hass!: Hass;
  @state() private loadedLanguage?: string;
  #requestedLanguage?: string;

  /** Whether anything that the element shows differs from `last`. `hass` changes with every state in the home. */
  protected abstract hassChanged(last: Hass): boolean;

  protected override shouldUpdate(changed: PropertyValues): boolean {
    const hass = this.hass as Hass | undefined;
    if (!hass?.areas) return false;
    if (hass.language !== this.#requestedLanguage) void this.#load(hass.language);
    if (!this.loadedLanguage) return false;
    const last = changed.get("hass") as Hass | undefined;
    return changed.size > 1 || !last || this.hassChanged(last);
  }

  async #load(name: string): Promise<void> {
    this.#requestedLanguage = name;
    await setLanguage(name);
    this.loadedLanguage = name;
    this.lang = language();
  }
}

/** Defines a page's element. If an older release has defined it in this tab, only a reload can replace it. */
export function definePage(name: string, element: CustomElementConstructor): void {
  if (customElements.get(name)) location.reload();
  else customElements.define(name, element);
}
