// What the panel says about a device: where it is and why, or what it is waiting for and what would help.

import { isKey, oneOf, percent, t } from "../common/localize.ts";
import type { Cause, Device } from "./api.ts";
import { isHeard, isSilent, type Model } from "./model.ts";

export interface Explanation {
  /** A few words, for a row of a list. */
  brief: string;
  /** Whole sentences, for the device's sheet. */
  full: string;
}

/** No measurement makes a room certain. */
const MAX_SHOWN_CONFIDENCE = 0.99;

const sentences = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(" ");

/** The texts `key` and `key.text`, unless the integration has sent a word that we have none for. */
function pair(key: string, values: Record<string, string> = {}): Explanation | undefined {
  const text = `${key}.text`;
  return isKey(key) && isKey(text) ? { brief: t(key, values), full: t(text, values) } : undefined;
}

export const explainCause = ({ cause, placeholders }: Cause): Explanation =>
  pair(`cause.${cause}`, placeholders) ?? { brief: t("cause.unknown"), full: t("cause.unknown.text") };

/** Why a device that has a Wi-Fi address is not heard well enough, unless it is. */
export function silence(model: Model, device: Device): Explanation | undefined {
  if (!isSilent(device)) return undefined;
  const general = device.hearing === "quiet" ? "quiet" : "unknown";
  return explainCause(model.causes.get(device.id) ?? { cause: general, placeholders: {} });
}

function withoutRoom(model: Model, device: Device): Explanation {
  const standing = model.standing(device);
  if (standing === "portable") return { brief: t("device.portable"), full: t("device.portable.text") };
  if (device.reason === "serves_elsewhere") return { brief: t("device.relay"), full: t("device.relay.text") };
  if (standing === "flashable") {
    const kind = device.light ? "light" : "speaker";
    return { brief: t(`device.${kind}`), full: t(`device.${kind}.text`) };
  }
  if (!isHeard(device)) return silence(model, device) ?? { brief: t("device.manual"), full: t("device.manual.text") };
  const rooms = oneOf(device.candidates.slice(0, 2).map(model.areaName));
  return (
    (device.status === "between_rooms" && rooms ? pair("status.between", { rooms }) : undefined) ??
    pair(`status.${device.status ?? ""}`) ?? { brief: t("status.waiting"), full: t("status.waiting.text") }
  );
}

function question(model: Model, { area, options, reason }: Device): Explanation {
  const names = options.map(model.areaName);
  const [first = "", second = ""] = names;
  const values = { first, second, rooms: oneOf(names), here: model.areaName(area) };
  const doubt = (reason === "disputed" || reason === "relocated") && (second ? "moved" : "doubted");
  return pair(`ask.${doubt || reason}`, values) ?? { brief: t("device.suggested", { there: values.rooms }), full: "" };
}

export function explain(model: Model, device: Device): Explanation {
  const here = model.areaName(device.area);
  const evidence = device.evidence.map((kind) => `evidence.${kind}`).filter(isKey);
  const why = sentences(...evidence.map((key) => t(key)));
  const confidence = percent(Math.min(MAX_SHOWN_CONFIDENCE, Math.floor((device.confidence ?? 0) * 100) / 100));
  const sure = (text: string) => (device.confidence ? `${text} · ${t("device.sure", { confidence })}` : text);
  const cleared = device.owner === "cleared" && t("device.cleared.text");

  switch (model.standing(device)) {
    case "ignored":
      return { brief: t("device.ignored"), full: t("device.ignored.text") };
    case "asked":
      return question(model, device);
    case "suggested": {
      const there = model.areaName(device.suggested);
      const [guess, seems] = [t("device.suggested", { there }), t("device.suggested.text", { there })];
      const other = pair(`suggest.${device.reason}`);
      return other
        ? { brief: `${guess} · ${other.brief}`, full: sentences(seems, other.full, cleared) }
        : { brief: sure(guess), full: sentences(seems, why, cleared) };
    }
    case "placed":
      if (device.name_step) return { brief: here, full: t("device.group_named.text") };
      return device.room === device.area
        ? { brief: sure(here), full: sentences(t("device.placed.text"), why) }
        : { brief: here, full: t("device.placed_earlier.text") };
    case "chosen":
      return { brief: here, full: t(device.name_step ? "device.group_named.text" : "device.chosen.text") };
    default: {
      const { brief, full } = withoutRoom(model, device);
      return cleared && isHeard(device) ? { brief: t("device.cleared"), full: cleared } : { brief, full };
    }
  }
}
