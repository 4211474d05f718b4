// One device: its room and the reason for it, what can be decided about it, and its Wi-Fi address.

import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { until } from "lit/directives/until.js";

import { button, iconButton, oneField, type Content } from "../../common/controls.ts";
import { isKey, language, t } from "../../common/localize.ts";
import type { Device, DeviceDetail } from "../api.ts";
import type { App } from "../app.ts";
import { blink, choices, setArea } from "../choices.ts";
import { explain, silence } from "../explain.ts";
import { areaPicker } from "../picker.ts";
import { plot } from "./plot.ts";
import type { SheetContent } from "./sheets.ts";

/** The plot and the rate are fetched when the sheet opens, and again after each grouping. */
function measurements(app: App, { id }: Device): unknown {
  const draw = ({ series, rate }: DeviceDetail) =>
    html`${plot(series)}${rate ? html`<p class="quiet">${t("device.rate", { rate })}</p>` : nothing}`;
  return guard([id, app.model.home.grouped_at], () =>
    until(app.commands.send<DeviceDetail>("device", { device_id: id }).then(draw, () => nothing)),
  );
}

function address(app: App, device: Device): Content {
  const link = (mac?: string) => app.attempt(() => app.commands.act("link", { device_id: device.id, mac }));
  const source = `address.source.${device.link ?? ""}`;
  const field = { label: t("address.field"), placeholder: "aa:bb:cc:dd:ee:ff", verb: t("address.link"), literal: true };
  return html`
    ${
      ["no_address", "unheard"].includes(device.hearing)
        ? html`<h3>${t(device.mac ? "address.other" : "address.title")}</h3>
            ${oneField(field, link)}`
        : nothing
    }
    <div class="foot">
      <span class="quiet lines">${[device.mac, isKey(source) && t(source)].filter(Boolean).join(" · ")}</span>
      ${device.link === "hand" ? button("plain", t("address.unlink"), () => link()) : nothing}
      <a class="plain" href="/config/devices/device/${device.id}">${t("device.page")}</a>
    </div>
  `;
}

export function deviceSheet(app: App, device: Device): SheetContent {
  const { brief, full } = explain(app.model, device);
  const hasRoom = Boolean(device.area ?? device.suggested);
  const silent = hasRoom && !device.ignored && device.hearing !== "no_address" ? silence(device) : undefined;
  const date = device.moved_at && new Date(device.moved_at * 1000).toLocaleDateString(language());
  const likely = hasRoom ? [device.suggested] : device.candidates.slice(0, 2);
  return {
    title: device.name,
    icon: app.model.deviceIcon(device),
    subtitle: brief,
    action: device.light
      ? iconButton("mdi:lightbulb-on-outline", t("device.blink", { name: device.name }), () => blink(app, device))
      : nothing,
    body: html`
      <p aria-live="polite">${full} ${date ? t("device.moved_on", { date }) : nothing}</p>
      ${silent ? html`<p class="quiet">${silent.full}</p>` : nothing} ${measurements(app, device)}
      <div class="actions start">
        ${choices(app, device).map(({ label, icon, run }) =>
          button(icon === "mdi:check" ? "filled" : "plain", label, run, { icon }),
        )}
      </div>
      <h3>${t(device.area ? "device.another_room" : "device.which_room")}</h3>
      ${areaPicker(app, (area) => setArea(app, device, area), { ticked: [device.area], likely })}
      ${address(app, device)}
    `,
  };
}
