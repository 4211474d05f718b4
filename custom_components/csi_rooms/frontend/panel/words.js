// What the panel says about a device: where it is and why, or what it is waiting for and what would help.

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// No measurement makes a room certain.
export const percent = (confidence) => `${Math.min(99, Math.floor(confidence * 100))}%`;

export const list = (names, type = "conjunction") => new Intl.ListFormat("en-GB", { type }).format(names);

const EVIDENCE = {
  walk: "It responded when you walked around this room.",
  visits: "It responds when this room’s motion sensors or switches are used.",
  known: "It responds together with devices that you put in this room.",
  passive: "In everyday life it responds at the same moments as its room-mates.",
  movement: "It fires when there is movement in this room.",
  voice: "It is often called by name from the voice satellite in this room.",
};

const WHY_SILENT = {
  battery: "It runs on a battery, so it is not pinged and seldom transmits. Pick its room yourself.",
  no_ip: "Its IP address is unknown, so it cannot be pinged. Adding your router’s integration would supply that.",
  off: "Pinging is off, so it is heard only when it has something to send. Turn pinging on in the options.",
  yes:
    "Check that it is switched on, and on Wi-Fi rather than a cable. It must be on the channel that the collector " +
    "listens to, and within its range. A second receiver nearer to it would help.",
};

/** Why a device cannot be heard, as `{ brief, full }`, or null if it can. */
export function silence(device) {
  const cure = WHY_SILENT[device.ping];
  return {
    no_address: {
      brief: "No Wi-Fi address is known",
      full:
        "Home Assistant does not know its Wi-Fi (MAC) address. If it is on Wi-Fi, copy the address from its app or " +
        "your router’s list of clients. If it is not, pick its room yourself.",
    },
    unheard: {
      brief: BRIEFLY_SILENT[device.ping] ?? "Nothing arrives from it",
      full: `Nothing arrives from it. ${cure}`,
    },
    quiet: { brief: "Heard too seldom", full: `It is heard, but too seldom to show movement. ${cure}` },
    listening: { brief: "Listening for it", full: "Listening has only just begun. This takes up to a minute." },
    no_collector: { brief: "Waiting for the collector", full: "Nothing can be heard until the collector is back." },
  }[device.hearing];
}

const BRIEFLY_SILENT = {
  battery: "Silent: it runs on a battery",
  no_ip: "Silent: no IP address to ping",
  off: "Silent: pinging is off",
  yes: "Silent: off, wired, out of range or on another channel",
};

function waiting(model, device) {
  const rooms = list(
    device.candidates.slice(0, 2).map((id) => model.areaName(id)),
    "disjunction",
  );
  const [brief, full] = {
    unnamed: [
      "In a room that has no name yet",
      "Its room has no device that you have placed. Pick its room, or walk around that room on a guided walk.",
    ],
    between_rooms: [
      rooms ? `Not sure yet: ${rooms}` : "Not sure yet",
      `It may be in ${rooms || "more than one room"}. A guided walk there would settle it, or pick its room yourself.`,
    ],
    too_quiet: ["Heard too seldom so far", "Too little has been heard of it so far. A guided walk pings it faster."],
    mobile: ["Carried around", "It moves from room to room, as a phone or a robot vacuum does, so it gets no room."],
    access_point: [
      "An access point",
      "It responds to movement in every room, so its own cannot be told. Pick it yourself.",
    ],
  }[device.status] ?? [
    "Waiting for movement",
    "Not enough people have moved near it yet. Everyday life settles that by itself, and a guided walk does in minutes.",
  ];
  return { brief, full };
}

/** A device's situation, as `{ brief, full }`. */
export function explain(model, device) {
  const here = model.areaName(device.area);
  const why = device.evidence.map((kind) => EVIDENCE[kind]).join(" ");
  const sure = device.confidence ? ` · ${percent(device.confidence)} sure` : "";
  if (device.ignored) {
    return { brief: "Ignored", full: "It is not listened to or pinged, and its area is left alone." };
  }
  if (device.suggested && device.suggested !== device.area) {
    const there = model.areaName(device.suggested);
    const doubt =
      device.status === "between_rooms" ? " That is not sure enough to place it. A guided walk would settle it." : "";
    return device.area
      ? {
          brief: `Moved from ${here} to ${there}?`,
          full: `It behaves as if it were in ${there}. It stays in ${here} unless you say so.`,
        }
      : { brief: `${there}?${sure}`, full: `It seems to be in ${there}. ${why}${doubt}` };
  }
  if (device.owner === "us") {
    return device.room === device.area
      ? { brief: `${here}${sure}`, full: `Placed for you. ${why}` }
      : { brief: here, full: "Placed for you earlier. It stays here until another room is clear." };
  }
  if (device.area) {
    return device.doubted
      ? {
          brief: `${here}, but it seems to be elsewhere`,
          full: `You chose ${here}, but it does not respond with the other devices there.`,
        }
      : { brief: here, full: "You chose its room, so it is never changed for you." };
  }
  const cause = silence(device) ?? waiting(model, device);
  const cleared = device.owner === "cleared" ? " You took it out of its area, so a room will only be suggested." : "";
  return { brief: cause.brief, full: cause.full + cleared };
}
