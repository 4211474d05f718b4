// Every device, listed by what it needs.

import { html, nothing } from "lit";

import { icon, type Content } from "../../common/controls.ts";
import { t } from "../../common/localize.ts";
import type { Device } from "../api.ts";
import type { App } from "../app.ts";
import { acceptAll, undoAll } from "../choices.ts";
import { rows } from "../rows.ts";
import { selectButton } from "./selection.ts";

const LISTS = [
  { name: "flashable", openAtFirst: true },
  { name: "placed", openAtFirst: true },
  { name: "waiting", openAtFirst: true },
  { name: "unheard", openAtFirst: true },
  { name: "manual", openAtFirst: true },
  { name: "chosen", openAtFirst: false },
  { name: "portable", openAtFirst: false },
  { name: "ignored", openAtFirst: false },
] as const;
const MATCHES_AT_FIRST = 25;

function fold(app: App, { name, openAtFirst }: (typeof LISTS)[number], devices: Device[] | undefined): Content {
  if (!devices) return nothing;
  const open = openAtFirst !== app.screen.toggled.has(name);
  const title = t(`list.${name}`);
  const action: Content =
    name === "placed" && devices.length > 1 ? [undoAll(app, devices), acceptAll(app, devices)] : nothing;
  return html`<section class="fold" aria-label=${title}>
    <h3>
      <button type="button" class="subject" aria-expanded=${open} @click=${() => app.toggle(name)}>
        <span class="lines">${title}</span>
        <span class="quiet">${devices.length}</span>
        ${icon(open ? "mdi:chevron-up" : "mdi:chevron-down")}
      </button>
    </h3>
    ${open ? rows(app, name, devices, { action }) : nothing}
  </section>`;
}

/** Lower case without accents, so that "kuche" finds "Küche". */
const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function matches(app: App): Content {
  const { model } = app;
  const words = plain(app.screen.search).split(/\s+/);
  const found = model.devices.filter((device) => {
    const text = plain(`${device.name} ${device.area ? model.areaName(device.area) : ""} ${device.mac ?? ""}`);
    return words.every((word) => text.includes(word));
  });
  return found.length
    ? rows(app, "found", found, { few: MATCHES_AT_FIRST })
    : html`<p class="quiet padded" role="status">${t("list.no_match")}</p>`;
}

export function deviceLists(app: App): Content {
  const lists = Map.groupBy(app.model.devices, (device) => app.model.standing(device));
  const search = (event: InputEvent) => app.change({ search: (event.target as HTMLInputElement).value });
  return html`<section class="lists" aria-labelledby="devices">
    <div class="heading">
      <h2 id="devices">${t("list.title")}</h2>
      ${selectButton(app)}
    </div>
    <div class="card">
      <div class="search">
        ${icon("mdi:magnify")}
        <input
          type="search"
          .value=${app.screen.search}
          placeholder=${t("list.search")}
          aria-label=${t("list.search")}
          @input=${search}
        />
      </div>
      ${app.screen.search.trim() ? matches(app) : LISTS.map((list) => fold(app, list, lists.get(list.name)))}
    </div>
  </section>`;
}
