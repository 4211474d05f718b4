// What the panel says about a device: where it is and why, or what it is waiting for and what would help.

import { isKey, oneOf, percent, t } from "../common/localize.ts";
import type { Device } from "./api.ts";
import type { Model } from "./model.ts";

export interface Explanation {
  /** A few words, for a row of a list. */
  brief: string;
  /** Whole sentences, for the device's sheet. */
  full: string;
}

/** No measurement makes a room certain. */
const MAX_SHOWN_CONFIDENCE = 0.99;

const sentences = (...parts: (string | false)[]) => parts.filter(Boolean).join(" ");

/** Why a device cannot be heard, unless it can. */
export function silence({ hearing, ping }: Device): Explanation | undefined {
  switch (hearing) {
    case "unheard":
      return { brief: t(`silent.${ping}`), full: sentences(t("hearing.unheard.text"), t(`silent.${ping}.cure`)) };
    case "quiet":
      return { brief: t("hearing.quiet"), full: sentences(t("hearing.quiet.text"), t(`silent.${ping}.cure`)) };
    case "no_address":
    case "listening":
    case "no_collector":
      return { brief: t(`hearing.${hearing}`), full: t(`hearing.${hearing}.text`) };
    default:
      return undefined;
  }
}

function waiting(model: Model, { status, candidates }: Device): Explanation {
  const rooms = oneOf(candidates.slice(0, 2).map(model.areaName));
  if (status === "between_rooms" && rooms) {
    return { brief: t("status.between", { rooms }), full: t("status.between.text", { rooms }) };
  }
  const [brief, full] = [`status.${status}`, `status.${status}.text`];
  return isKey(brief) && isKey(full)
    ? { brief: t(brief), full: t(full) }
    : { brief: t("status.waiting"), full: t("status.waiting.text") };
}

export function explain(model: Model, device: Device): Explanation {
  const here = model.areaName(device.area);
  const evidence = device.evidence.map((kind) => `evidence.${kind}`).filter(isKey);
  const why = sentences(...evidence.map((key) => t(key)));
  const confidence = percent(Math.min(MAX_SHOWN_CONFIDENCE, Math.floor(device.confidence * 100) / 100));
  const withConfidence = (text: string) => (device.confidence ? `${text} · ${t("device.sure", { confidence })}` : text);

  if (device.ignored) return { brief: t("device.ignored"), full: t("device.ignored.text") };
  if (device.suggested && device.suggested !== device.area) {
    const there = model.areaName(device.suggested);
    if (device.area)
      return { brief: t("device.moved", { here, there }), full: t("device.moved.text", { here, there }) };
    return {
      brief: withConfidence(t("device.suggested", { there })),
      full: sentences(
        t("device.suggested.text", { there }),
        why,
        device.status === "between_rooms" && t("device.unsure"),
      ),
    };
  }
  if (device.owner === "us") {
    return device.room === device.area
      ? { brief: withConfidence(here), full: sentences(t("device.placed.text"), why) }
      : { brief: here, full: t("device.placed_earlier.text") };
  }
  if (device.area) {
    return device.doubted
      ? { brief: t("device.doubted", { here }), full: t("device.doubted.text", { here }) }
      : { brief: here, full: t("device.chosen.text") };
  }
  const { brief, full } = silence(device) ?? waiting(model, device);
  return { brief, full: sentences(full, device.owner === "cleared" && t("device.cleared.text")) };
}
