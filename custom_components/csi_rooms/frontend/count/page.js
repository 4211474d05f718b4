// "Count with this phone": any member of the household can lend a microphone and an accelerometer to an area.

import { button, h, icon, render } from "../panel/dom.js";
import { Share } from "./share.js";

// Not awaited here: Home Assistant would hand its state to an element that is not defined yet.
const styles = Promise.all(
  ["../panel/controls.css", "page.css"].map(async (name) => {
    const response = await fetch(new URL(name, import.meta.url));
    return new CSSStyleSheet().replace(await response.text());
  }),
);

const plural = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
const notice = (level, name, ...lines) =>
  h("div.notice", { "data-level": level, role: "alert" }, icon(name), h("div.lines", null, ...lines));

class CsiRoomsCount extends HTMLElement {
  #root = this.attachShadow({ mode: "open" });
  #hass = null;
  #narrow = false;
  #areaId = new URLSearchParams(location.search).get("area");
  #share = null;
  #pushAddress = null;

  set hass(hass) {
    const changed = hass.areas !== this.#hass?.areas;
    this.#hass = hass;
    if (changed) this.#draw();
  }

  set narrow(narrow) {
    this.#narrow = narrow;
    this.#draw();
  }

  async connectedCallback() {
    this.#root.adoptedStyleSheets = await styles;
  }

  disconnectedCallback() {
    this.#stop();
  }

  #start() {
    this.#share = new Share(this.#hass.connection, this.#areaId, () => this.#draw());
    this.#draw();
  }

  #stop() {
    this.#share?.close();
    this.#share = null;
    this.#draw();
  }

  #draw() {
    if (!this.#hass?.areas) return;
    const area = this.#hass.areas[this.#areaId];
    const phase = this.#share?.phase;
    const menu = () => this.dispatchEvent(new Event("hass-toggle-menu", { bubbles: true, composed: true }));
    const views = { listening: this.#listening, done: this.#answer, failed: this.#choice };
    render(
      this.#root,
      h(
        "header.toolbar",
        null,
        (this.#narrow || this.#hass.dockedSidebar === "always_hidden") &&
          button("round", { "aria-label": "Sidebar", onclick: menu }, icon("mdi:menu")),
        h("h1", null, "Count with this phone"),
      ),
      h("main", { key: phase }, (phase ? (views[phase] ?? this.#busy) : this.#choice).call(this, area)),
    );
  }

  #choice(area) {
    const areas = Object.values(this.#hass.areas).sort((one, other) => one.name.localeCompare(other.name));
    const choose = ({ area_id, name }) => {
      const ticked = area_id === this.#areaId;
      const onclick = () => {
        this.#areaId = area_id;
        this.#draw();
      };
      return button("choice", { "data-ticked": ticked, "aria-pressed": String(ticked), onclick }, h("span", null, name));
    };
    return [
      this.#share && notice("error", "mdi:alert-circle-outline", this.#share.message),
      !isSecureContext &&
        notice(
          "warning",
          "mdi:lock-open-alert-outline",
          h("strong", null, "This page needs HTTPS"),
          "Browsers lend the microphone and the accelerometer only to secure pages. Open Home Assistant at an " +
            "https:// address, from Home Assistant Cloud or your own certificate. Sensor Logger, below, works without.",
        ),
      h(
        "section.card",
        null,
        h("h2", null, "Which room are you in?"),
        areas.length
          ? h("div.chips", null, areas.map(choose))
          : h("p", null, "This home has no areas yet. An administrator can add them under Settings."),
        h(
          "p.quiet",
          null,
          "This phone listens for two minutes to count the voices, and feels whether someone carries it. Tell the " +
            "others first: their phones can join in. The sound is dropped after the count, and nobody is identified.",
        ),
        button(
          "filled",
          { disabled: !area || !isSecureContext, onclick: () => this.#start() },
          icon("mdi:microphone"),
          "Start listening",
        ),
      ),
      this.#sensorLogger(area),
    ];
  }

  #sensorLogger(area) {
    const ontoggle = async () => {
      const answer = await this.#hass.callWS({ type: "csi_rooms/people/push_address" }).catch(() => null);
      this.#pushAddress = answer && new URL(answer.address, location.origin);
      this.#draw();
    };
    const address = area && this.#pushAddress && `${this.#pushAddress}?area=${encodeURIComponent(area.area_id)}`;
    return h(
      "details.card",
      { ontoggle },
      h("summary", null, "Use the Sensor Logger app instead"),
      h(
        "p.quiet",
        null,
        "It shares only the accelerometer, and works with the screen off. In its settings, turn on HTTP Push and " +
          "enter this address, which works on the home's own network only.",
      ),
      area ? h("code", null, address) : h("p", null, "Choose a room to see its address."),
    );
  }

  #listening(area) {
    const share = this.#share;
    const left = Math.max(0, Math.round((share.endsAt - performance.now()) / 1000));
    return h(
      "section.card.centred.live",
      null,
      h("div.microphone", { style: `--loudness: ${share.loudness.toFixed(2)}` }, icon("mdi:microphone")),
      h("h2", { role: "status" }, `Listening in ${area?.name}`),
      h("p.figure", { role: "timer" }, `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`),
      h("div.meter", null, h("i", { style: `width: ${100 - (100 * left) / share.seconds}%` })),
      h(
        "p.quiet",
        null,
        share.sensors.feels ? "Sharing the microphone and the accelerometer. " : "Sharing the microphone only. ",
        share.phones > 1 && `${share.phones} phones are taking part. `,
        "Keep this page open, and talk as usual.",
      ),
      h(
        "div.actions",
        null,
        button("plain", { onclick: () => this.#stop() }, "Cancel"),
        button("filled", { onclick: () => share.finish() }, "Stop and count"),
      ),
    );
  }

  #busy() {
    const { phase, phones } = this.#share;
    const waiting = phase === "waiting" && phones > 1;
    const title = phase === "starting" ? "Opening the microphone" : waiting ? "Waiting for the other phones" : "Counting";
    return h(
      "section.card.centred",
      null,
      h("div.spinner"),
      h("h2", { role: "status" }, title),
      h("p.quiet", null, phase === "starting" ? "Allow it if the browser asks." : "This phone's microphone is off."),
      button("plain", { onclick: () => this.#stop() }, "Cancel"),
    );
  }

  #answer(area) {
    const { people, low, high, speakers, carried_phones, notes } = this.#share;
    return h(
      "section.card.centred",
      { role: "status" },
      h("p.figure.large", null, String(people)),
      h("h2", null, `${people === 1 ? "person" : "people"} in ${area?.name}`),
      low < high && h("p", null, `Between ${low} and ${high}`),
      h("p.quiet", null, `${plural(speakers, "voice")}, ${plural(carried_phones, "carried phone")}. `, notes.join(" ")),
      h("p.quiet", null, "The microphone is off, and the sound has been dropped."),
      button("tonal", { onclick: () => this.#stop() }, "Count again"),
    );
  }
}

if (!customElements.get("csi-rooms-count")) customElements.define("csi-rooms-count", CsiRoomsCount);
