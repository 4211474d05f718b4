// The element that Home Assistant shows. It holds what is open on screen, and redraws when that or the home changes.

import { button, h, icon, render } from "./dom.js";
import { Model } from "./model.js";
import { SETTINGS, notice, overview, settingsLink } from "./overview.js";
import { sheet } from "./sheets.js";
import { step, walkView } from "./walk.js";

const RETRY_MS = 2000;
const TICK_MS = 250;
// Not awaited here: Home Assistant would not wait, and would hand its state to an element that is not defined yet.
const styles = Promise.all(
  ["controls.css", "views.css"].map(async (name) => {
    const response = await fetch(new URL(name, import.meta.url));
    return new CSSStyleSheet().replace(await response.text());
  }),
);

class CsiRoomsPanel extends HTMLElement {
  model = new Model();
  /** What the sheet shows: `{ device }`, `{ group }`, `{ recording }`, `{ cancelWalk }` or null. */
  shown = null;
  /** The plot and rate of the device in the sheet. */
  detail = null;
  search = "";
  /** Whether the walk's opening check has been passed. */
  checked = false;
  /** How many rooms fit side by side. */
  columns = 2;

  #root = this.attachShadow({ mode: "open" });
  #toggled = new Set();
  #narrow = false;
  #error = null;
  #step = null;
  #frame = 0;
  #tick = 0;
  #unsubscribe = null;
  #resizing = new ResizeObserver(([{ contentRect }]) => {
    const columns = [700, 1400, 1700].filter((width) => contentRect.width >= width).length + 2;
    if (columns !== this.columns) this.set({ columns });
  });

  set hass(hass) {
    if (this.model.setHass(hass)) this.set({});
    this.#listen();
  }

  set narrow(narrow) {
    this.#narrow = narrow;
    this.set({});
  }

  connectedCallback() {
    styles.then((sheets) => {
      this.#root.adoptedStyleSheets = sheets;
      this.set({});
    });
    this.#resizing.observe(this);
    this.#listen();
  }

  disconnectedCallback() {
    this.#resizing.disconnect();
    this.#unsubscribe?.();
    this.shown = null;
  }

  /** Changes what is on screen. */
  set(changes) {
    Object.assign(this, changes);
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  isOpen(name) {
    return this.#toggled.has(name);
  }

  toggle(name) {
    if (!this.#toggled.delete(name)) this.#toggled.add(name);
    this.set({});
  }

  show(shown) {
    this.#error = null;
    this.set({ shown, detail: null });
    this.#loadDetail();
  }

  /** Runs a command, says `done` or why it failed, and tells whether it succeeded. */
  async attempt(command, done) {
    this.#error = null;
    try {
      await command();
      if (done && !this.shown) this.#fire("hass-notification", { message: done });
      return true;
    } catch (error) {
      const message = error.message ?? "The connection to Home Assistant was lost. Try again.";
      if (this.shown) this.#error = message;
      else this.#fire("hass-notification", { message });
      return false;
    } finally {
      this.set({});
    }
  }

  // The connection could subscribe again by itself, but after a restart it does so before our commands exist.
  #listen() {
    const connection = this.model.hass?.connection;
    if (this.#unsubscribe || !this.isConnected || !connection?.connected) return;
    const take = (message) => {
      this.model.update(message);
      if ("grouped_at" in message.home) this.#loadDetail();
      this.set({});
    };
    const subscribed = connection.subscribeMessage(take, { type: "csi_rooms/subscribe" }, { resubscribe: false });
    const forget = () => {
      connection.removeEventListener("disconnected", forget);
      if (this.#unsubscribe === unsubscribe) this.#unsubscribe = null;
    };
    connection.addEventListener("disconnected", forget);
    const unsubscribe = () => {
      forget();
      subscribed.then((end) => end()).catch(() => {});
    };
    this.#unsubscribe = unsubscribe;
    subscribed.catch(() => setTimeout(() => (forget(), this.#listen()), RETRY_MS));
  }

  async #loadDetail() {
    const { shown } = this;
    if (!shown?.device) return;
    const detail = await this.model.send("device", { device_id: shown.device }).catch(() => null);
    if (this.shown === shown) this.set({ detail });
  }

  #fire(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  #draw() {
    this.#frame = 0;
    if (!this.model.hass || !this.#root.adoptedStyleSheets.length) return;
    const content = sheet(this);
    const dialog = this.#root.querySelector("dialog");
    if (!content) {
      this.shown = null;
      dialog?.close();
    }
    render(this.#root, this.#toolbar(), h("main", null, this.#view()), this.#dialog(content));
    if (content && !dialog.open) dialog.showModal();

    const [last, now] = [this.#step, step(this)];
    clearTimeout(this.#tick);
    if (now === "walking" && this.isConnected) this.#tick = setTimeout(() => this.set({}), TICK_MS);
    this.#step = now;
    if (now === last) return;
    if (!now) this.checked = false;
    if (last === "walking") {
      this.#fire("haptic", "success");
      navigator.vibrate?.(300);
    }
    this.scrollIntoView();
    this.#root.querySelector("[data-step]")?.focus({ preventScroll: true });
  }

  #view() {
    const { home } = this.model;
    if (!home) return h("div.spinner", { role: "progressbar", "aria-label": "Loading" });
    if (!home.loaded) {
      return notice(
        "warning",
        "CSI Rooms is not running",
        "It is starting, or disabled. The settings say which.",
        settingsLink(),
      );
    }
    return step(this) ? walkView(this) : overview(this);
  }

  #toolbar() {
    const { home, hass } = this.model;
    const named = (label) => ({ title: label, "aria-label": label });
    const regroup = () => this.attempt(() => this.model.send("regroup"), "The rooms are up to date");
    return h(
      "header.toolbar",
      null,
      (this.#narrow || hass.dockedSidebar === "always_hidden") &&
        button(
          "round",
          { ...named("Open the sidebar"), onclick: () => this.#fire("hass-toggle-menu") },
          icon("mdi:menu"),
        ),
      h("h1", null, step(this) ? "Guided walk" : "CSI Rooms"),
      home?.loaded &&
        !step(this) && [
          button(
            "round",
            { ...named("Regroup now"), "aria-busy": String(home.grouping), onclick: regroup },
            icon("mdi:refresh"),
          ),
          button(
            "round",
            { ...named("Export a recording"), onclick: () => this.show({ recording: true }) },
            icon("mdi:download"),
          ),
          h("a.round", { ...named("Settings"), href: SETTINGS }, icon("mdi:cog")),
        ],
    );
  }

  #dialog(content) {
    const close = () => this.show(null);
    // A press on the dialog itself, and not on its content, is a press on the backdrop.
    const onmousedown = (event) => void (event.target === event.currentTarget && close());
    return h(
      "dialog",
      { "aria-labelledby": "sheet", onclose: (event) => event.target.open || close(), onmousedown },
      content && [
        h(
          "div.head",
          null,
          h("span.badge", null, icon(content.symbol)),
          h("div.lines", null, h("h2", { id: "sheet" }, content.title), h("span.quiet", null, content.subtitle)),
          content.action,
          button("round", { "aria-label": "Close", autofocus: true, onclick: close }, icon("mdi:close")),
        ),
        this.#error && notice("error", "That did not work", this.#error),
        h("div.body", null, content.body),
      ],
    );
  }
}

if (!customElements.get("csi-rooms-panel")) customElements.define("csi-rooms-panel", CsiRoomsPanel);
