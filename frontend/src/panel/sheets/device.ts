// One device: its room and the reason for it, what can be decided about it, and its Wi-Fi address.

import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { until } from "lit/directives/until.js";

import { button, iconButton, oneField, type Content } from "../../common/controls.ts";
import { isKey, language, t } from "../../common/localize.ts";
import type { Device, DeviceDetail } from "../api.ts";
import type { App } from "../app.ts";
import { choices, flash, setArea } from "../choices.ts";
import { explain, silence } from "../explain.ts";
import { isHeard } from "../model.ts";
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

const IPV4 = /^\d+(\.\d+){3}$/;

function address(app: App, device: Device): Content {
  const link = (address: object) => app.attempt(() => app.commands.act("link", { device_id: device.id, ...address }));
  const source = `address.source.${device.link ?? ""}`;
  const field = { label: t("address.field"), placeholder: "aa:bb:cc:dd:ee:ff", verb: t("address.link"), literal: true };
  const wanted = app.model.home.receiving && !device.channel_of && !device.ignored && !isHeard(device);
  return html`
    ${
      wanted
        ? html`<details>
            <summary>${t("address.title")}</summary>
            <p class="quiet">${t("address.text")}</p>
            ${oneField(field, (text) => link(IPV4.test(text) ? { ip: text } : { mac: text }))}
          </details>`
        : nothing
    }
    <div class="foot">
      <span class="quiet lines">${[device.mac, isKey(source) && t(source)].filter(Boolean).join(" · ")}</span>
      ${device.link === "hand" ? button("plain", t("address.unlink"), () => link({})) : nothing}
      <a class="plain" href="/config/devices/device/${device.id}">${t("device.page")}</a>
    </div>
  `;
}

/** "Place this device" and "I moved this": a flash where that shows which it is, and a short walk where it is heard. */
function placeButton(app: App, device: Device): Content {
  const canWalk = isHeard(device) && app.model.home.receiving && !app.tour.step && !app.tour.taken;
  if (device.ignored || device.portable || !(device.can_flash || canWalk)) return nothing;
  const place = () =>
    app.attempt(async () => {
      if (device.area || !device.can_flash) await app.commands.act("mark_moved", { device_id: device.id });
      if (device.can_flash) await flash(app, device).run();
      else await app.tour.start(device.id);
    });
  const label = t(device.area ? "choice.moved" : "choice.place");
  return button(device.area || device.suggested ? "plain" : "filled", label, place, { icon: "mdi:map-marker-outline" });
}

export function deviceSheet(app: App, device: Device): SheetContent {
  const { brief, full } = explain(app.model, device);
  const silent = silence(app.model, device)?.full;
  const date = device.moved_at && new Date(device.moved_at * 1000).toLocaleDateString(language());
  const likely = [device.suggested, ...device.options];
  const identify = flash(app, device);
  return {
    title: device.name,
    icon: app.model.deviceIcon(device),
    subtitle: brief,
    action: device.can_flash ? iconButton(identify.icon, identify.label, identify.run) : nothing,
    body: html`
      <p aria-live="polite">${full} ${date ? t("device.moved_on", { date }) : nothing}</p>
      ${silent && silent !== full ? html`<p class="quiet">${silent}</p>` : nothing}
      <div class="actions start">
        ${device.area || device.suggested ? nothing : placeButton(app, device)}
        ${choices(app, device).map(({ label, icon, run }) =>
          button(icon === "mdi:check" ? "filled" : "plain", label, run, { icon }),
        )}
        ${device.area || device.suggested ? placeButton(app, device) : nothing}
      </div>
      <h3>${t(device.area ? "device.another_room" : "device.which_room")}</h3>
      ${areaPicker(app, (area) => setArea(app, [device], area), { ticked: [device.area], likely })}
      ${measurements(app, device)} ${address(app, device)}
    `,
  };
}
