// A device's activity above its room-mates', at the same moments. Peaks that line up are the evidence.

import { h } from "./dom.js";

const HEIGHT = 20;

function strip({ name, activity }, index) {
  const bars = (drawn) => activity.map((value, moment) => (value === null ? "" : drawn(value, moment))).join("");
  const d = bars((value, moment) => `M${moment + 0.5} ${HEIGHT}v${-Math.max(1, value * HEIGHT).toFixed(1)}`);
  return [
    h("span", { "data-own": index === 0 }, name ?? h("i", null, "Other rooms")),
    h(
      "svg",
      {
        viewBox: `0 0 ${activity.length} ${HEIGHT}`,
        preserveAspectRatio: "none",
        "data-own": index === 0,
        "aria-hidden": "true",
      },
      h("path", { d }),
    ),
  ];
}

/** `series` has the device first, and may end with the average of the other rooms, which has no name. */
export function plot(series) {
  const caption =
    series.length > 1
      ? "How much each one’s Wi-Fi was disturbed, at the same moments. Devices that share a room peak together."
      : "How much its Wi-Fi was disturbed, at moments when people moved about.";
  return (
    series.length > 0 && h("figure.plot", null, h("div", null, series.map(strip)), h("figcaption.quiet", null, caption))
  );
}
