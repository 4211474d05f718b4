// The Receivers view: each one with what it hears and a live trace, and why the other devices are not heard.

import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { until } from "lit/directives/until.js";

import { icon, notice, spinner, type Content } from "../../common/controls.ts";
import { DOMAIN } from "../../common/hass.ts";
import { isKey, language, t } from "../../common/localize.ts";
import type { App } from "../app.ts";
import { explainCause } from "../explain.ts";
import { repairsLink, settingsLink } from "../notices.ts";
import { deviceChips, shorten } from "../rows.ts";
import { trace } from "../trace.ts";
import type { Receiver, Unheard } from "./api.ts";

const CHIPS_AT_FIRST = 8;

/** Our text for a word that the integration sent, or the word itself. */
function word(key: string, sent: string): string {
  return isKey(key) ? t(key) : sent;
}

function problems(app: App, receiver: Receiver): unknown {
  const draw = async () => {
    const localize = await app.hass.loadBackendTranslation("issues", DOMAIN);
    return receiver.problems.map(({ key, placeholders }) =>
      notice(
        "warning",
        localize(`component.${DOMAIN}.issues.${key}.title`, placeholders) || key,
        nothing,
        repairsLink(),
      ),
    );
  };
  return guard([JSON.stringify(receiver.problems), language()], () => until(draw()));
}

function toggle(app: App, { switch: entity, name, state }: Receiver): Content {
  if (!entity) return nothing;
  const on = state !== "off";
  const call = {
    type: "call_service",
    domain: "switch",
    service: on ? "turn_off" : "turn_on",
    target: { entity_id: entity },
  };
  return html`<button
    type="button"
    class="switch"
    role="switch"
    aria-checked=${on}
    aria-label=${t("receivers.use", { name })}
    @click=${() => app.attempt(() => app.hass.callWS(call))}
  ></button>`;
}

function details(receiver: Receiver): Content {
  const { hears, frames, restart_reason: restart, device_id: device } = receiver;
  return html`<details>
    <summary>${t("receivers.hears", { count: hears.length })}</summary>
    <ul class="heard">
      ${hears.map(
        ({ name, level, frames_per_second: rate }) =>
          html`<li>
            <span class="name">${name}</span>
            <span class="quiet"
              >${level === null ? "" : `${Math.round(level)} dBm · `}${t("receivers.rate", { rate })}</span
            >
          </li>`,
      )}
    </ul>
    ${frames ? html`<p class="quiet">${t("receivers.frames", frames)}</p>` : nothing}
    ${restart ? html`<p class="quiet">${t("receivers.restart", { reason: word(`restart.${restart}`, restart) })}</p>` : nothing}
    ${device ? html`<a class="plain" href="/config/devices/device/${device}">${t("device.page")}</a>` : nothing}
  </details>`;
}

function receiverCard(app: App, receiver: Receiver): Content {
  const { id, name, state, channel, width } = receiver;
  const listening = state === "listening" || state === "own_link";
  const facts = [
    word(`receiver.${state}`, state),
    receiver.collector !== name && receiver.collector,
    channel && t("receivers.channel", { channel }),
    width && `${width} MHz`,
    listening && t("receivers.rate", { rate: Math.round(receiver.frames_per_second) }),
  ];
  return html`<section class="card receiver" role="group" aria-label=${name} ?data-listening=${listening}>
    <div class="heading">
      <span class="badge">${icon(listening ? "mdi:access-point" : "mdi:access-point-off")}</span>
      <div class="lines">
        <h2>${name}</h2>
        <span class="quiet">${facts.filter(Boolean).join(" · ")}</span>
      </div>
      ${toggle(app, receiver)}
    </div>
    ${problems(app, receiver)}
    ${listening ? [trace(app.live.disturbance, id, t("receivers.trace", { name })), details(receiver)] : nothing}
  </section>`;
}

/** Devices with the same cause are listed together, so that each cure is said once. */
function unheardCards(app: App, unheard: Unheard[]): Content {
  const causes = Map.groupBy(unheard, (one) => explainCause(one).brief);
  return [...causes].map(([title, members]) => {
    const cures = new Set(members.map((one) => explainCause(one).full));
    const [shown, more] = shorten(app, title, app.model.devicesOf(members.map((one) => one.device_id)), CHIPS_AT_FIRST);
    return html`<section class="card question" aria-label=${title}>
      <h3>${title}</h3>
      ${[...cures].map((cure) => html`<p class="quiet">${cure}</p>`)}
      <div class="chips">${deviceChips(app, shown)}${more}</div>
    </section>`;
  });
}

export function receiversView(app: App): Content {
  const { reception } = app.live;
  if (!reception) return spinner();
  const { receivers, unheard } = reception;
  if (!receivers.length) {
    return html`<section class="card step narrow">
      ${icon("mdi:access-point-plus")}
      <h2>${t("receivers.none")}</h2>
      <p>${t("receivers.none.text")}</p>
      <p>${t("receivers.none.how")}</p>
      ${settingsLink()}
    </section>`;
  }
  return html`<div class="stack">
    <p class="quiet">${t("receivers.wave")}</p>
    <div class="cards">
      ${repeat(
        receivers,
        (receiver) => receiver.id,
        (receiver) => receiverCard(app, receiver),
      )}
    </div>
    ${
      unheard.length
        ? html`<h2 class="section">${t("list.unheard")}</h2>
            <div class="cards">${unheardCards(app, unheard)}</div>`
        : nothing
    }
  </div>`;
}
