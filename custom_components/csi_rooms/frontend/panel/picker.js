// Picks an area in one tap, or creates one.

import { button, h, icon, oneField } from "./dom.js";
import { USUAL_ROOMS } from "./model.js";

/**
 * `pick(areaId)` gives a promise. Areas in `ticked` are marked, with `tick` as the word for that, and those in
 * `likely` stand out. Areas keep their order, so that none moves from under a finger.
 */
export function areaPicker(app, pick, { ticked = [], tick = "chosen", likely = [] } = {}) {
  const { model } = app;
  const areas = model.areas;
  const create = (name) => app.attempt(async () => pick(await model.ensureArea(name)));
  const offered =
    areas.length < USUAL_ROOMS.size ? [...USUAL_ROOMS.keys()].filter((name) => !model.areaNamed(name)) : [];
  return h(
    "div.picker",
    { role: "group", "aria-label": "Rooms" },
    h(
      "div.chips",
      null,
      areas.map(({ area_id: id, name, icon: own }) =>
        button(
          "choice",
          {
            key: id,
            "data-ticked": ticked.includes(id),
            "data-likely": likely.includes(id),
            onclick: () => app.attempt(() => pick(id)),
          },
          ticked.includes(id) ? icon("mdi:check") : own && icon(own),
          h("span", null, name),
          ticked.includes(id) ? h("span.unseen", null, `(${tick})`) : likely.includes(id) && h("small", null, "likely"),
        ),
      ),
      offered.map((name) =>
        button(
          "choice.new",
          { key: name, "aria-label": `Create ${name}`, onclick: () => create(name) },
          icon("mdi:plus"),
          name,
        ),
      ),
    ),
    oneField({ placeholder: "Another room", "aria-label": "Name of another room", maxlength: 100 }, "Add", create),
  );
}
