// The guided walk as the person experiences it. In each room it runs two things that the integration keeps apart:
// the radio's walk, if a receiver works, and the light check, if there is something to flash.

import type { LitElement, ReactiveController } from "lit";

import type { Refusal } from "../../common/errors.ts";
import type { CheckedRoom, Device, LightCheck, LightQuestion, Step, Walk } from "../api.ts";
import type { App } from "../app.ts";

export type TourStep = "prepare" | "pick" | "room" | "finishing" | "result";

/** Kept in the browser, so that a reload in mid-walk goes on as the same person with the same choices. */
interface Plan {
  /** Tells this browser's walk from another person's. */
  walker: string;
  flash: boolean;
  includePlaced: boolean;
  /** The one device that a short walk is for. */
  placing?: string;
  /** The light check's rooms that were renamed or dropped since, by their place in its list. */
  mended: Record<number, CheckedRoom | null>;
}

const STORAGE_KEY = "csi_rooms.walk";
/** One device needs less of a room than all of them do. */
const SHORT_WALK_SECONDS = 20;
/** A tap that was meant for the last flash must not answer the question that has just replaced its button. */
const ANSWER_DELAY_MS = 1000;

function loadPlan(): Plan {
  const stored = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}") as Partial<Plan>;
  // crypto.randomUUID() exists only on HTTPS pages.
  return {
    walker: crypto.getRandomValues(new Uint32Array(2)).join("-"),
    flash: true,
    includePlaced: false,
    mended: {},
    ...stored,
  };
}

export class Tour implements ReactiveController {
  plan: Readonly<Plan> = loadPlan();
  /** The step on this screen, for those that the integration's state does not tell. */
  #shown?: "prepare" | "pick" | "result" | "ended";
  #wasTaken = false;
  #question?: { key: string; since: number };

  constructor(private readonly app: App & LitElement) {
    app.addController(this);
    this.replan({});
  }

  hostUpdate(): void {
    const { walk, lightCheck } = this.app.model;
    // The integration's word that a walk has ended arrives a moment after its answer.
    const over = this.#shown === "ended" && !walk && !lightCheck;
    if (over || (this.taken && !this.#wasTaken)) this.#shown = undefined;
    this.#wasTaken = this.taken;
  }

  /** Whether someone else is walking or checking lights. */
  get taken(): boolean {
    const walker = this.app.model.status === "running" && this.app.model.home.walker;
    return Boolean(walker && walker.id !== this.plan.walker);
  }

  get step(): TourStep | undefined {
    const { status, walk, lightCheck } = this.app.model;
    if (status !== "running" || this.taken || this.#shown === "ended") return undefined;
    if (walk?.phase === "finishing") return "finishing";
    if (this.radio ?? this.lights) return "room";
    if (this.#shown) return walk?.phase === "done" ? "result" : this.#shown;
    if (walk?.phase === "done") return "result";
    if (this.rooms.length) return "pick";
    return walk ? "prepare" : lightCheck && "pick";
  }

  /** The radio's walk, while it is in a room. */
  get radio(): Walk | undefined {
    const { walk } = this.app.model;
    return walk?.phase === "walking" ? walk : undefined;
  }

  /** The light check, while it is in a room. */
  get lights(): LightCheck | undefined {
    const { lightCheck } = this.app.model;
    return lightCheck?.phase === "done" ? undefined : lightCheck;
  }

  /** The room that the person is in. */
  get area(): string | undefined {
    return this.radio?.area ?? this.lights?.area;
  }

  /** The rooms that are done, in order. One in which a receiver fell silent is not. */
  get rooms(): string[] {
    const { walk } = this.app.model;
    const spoiled = (area: string) => walk?.interrupted.includes(area) && !walk.walked.includes(area);
    const rooms = new Set([...this.#checked.flatMap((room) => room?.area ?? []), ...(walk?.walked ?? [])]);
    return [...rooms].filter((area) => area in this.app.hass.areas && !spoiled(area));
  }

  /** The devices that the light check found in an area. */
  found(area: string): string[] {
    return [...new Set(this.#checked.flatMap((room) => (room?.area === area ? room.found : [])))];
  }

  /** The lights and speakers that the light check would try, were none left out. */
  get flashable(): Device[] {
    return this.app.model.devices.filter(
      (device) =>
        device.can_flash &&
        !device.ignored &&
        !device.portable &&
        (this.plan.includePlaced || device.owner !== "person"),
    );
  }

  /** Whether a question has been on screen long enough for a tap to be meant for it. */
  mayAnswer({ id }: LightQuestion): boolean {
    const key = `${this.area ?? ""} ${id}`;
    if (this.#question?.key !== key) this.#question = { key, since: performance.now() };
    return performance.now() - this.#question.since > ANSWER_DELAY_MS;
  }

  replan(changes: Partial<Plan>): void {
    this.plan = { ...this.plan, ...changes };
    localStorage.setItem(STORAGE_KEY, JSON.stringify(this.plan));
    this.app.requestUpdate();
  }

  show(step: "prepare" | "pick" | "result" | "ended"): void {
    this.#shown = step;
    this.app.sheets.close();
    this.app.change({ selected: undefined });
  }

  /** Begins a walk of the home or, with `placing`, a short one for that device. */
  start(placing?: string): Promise<boolean> {
    return this.app.attempt(async () => {
      this.replan({ placing });
      await this.#startRadio();
      this.show("prepare");
    });
  }

  /** Goes on after the result, with more rooms. */
  readonly resume = (): Promise<boolean> =>
    this.app.attempt(async () => {
      await this.#startRadio();
      this.show("pick");
    });

  /** With `redo`, this replaces what was learned in the room before. */
  async enter(area: string, { redo = false } = {}): Promise<void> {
    const { model } = this.app;
    // Only a walk's first step warns that lights will flash.
    const warned = Boolean(this.step);
    if (!warned) this.replan({ placing: undefined });
    const { placing, flash } = this.plan;
    const radio = model.walk?.phase === "ready" || (redo && model.home.receiving);
    if (radio) await this.#act("walk_room", { area_id: area, seconds: placing && SHORT_WALK_SECONDS, redo });
    const worthFlashing = warned && flash && !placing && this.flashable.some((device) => !device.never_flash);
    const recheck = redo && this.found(area).length > 0;
    if (recheck) await this.#mendCheck(area);
    if (!radio || worthFlashing || recheck) await this.#check(area);
    this.show("pick");
  }

  /** Puts right a room that was picked by mistake. Without `newArea`, forgets what was learned in it. */
  async mend(area: string, newArea?: string): Promise<void> {
    const { commands, model, sheets } = this.app;
    const inside = this.area === area;
    const walked = model.home.walked_rooms.findLast((room) => room.area === area)?.id;
    const room = this.radio?.area === area ? this.radio.room_id : walked;
    const checking = this.lights?.area === area;
    // A walk of this area from an earlier day is not the one that is meant.
    const meant = !this.step || (inside && this.radio) || model.walk?.walked.includes(area);
    if (area !== newArea) {
      if (room && meant) await commands.act("edit_walk", { room_id: room, area_id: newArea });
      if (!checking) await this.#mendCheck(area, newArea);
      else if (newArea) await this.#check(newArea);
    }
    sheets.close();
  }

  readonly tap = (): void => {
    // A tap that arrives after its scan has ended is refused, and that is no news to the person.
    this.#act("tap_light").catch(() => undefined);
  };

  answer({ id }: LightQuestion, seen: number, missing = false): Promise<boolean> {
    return this.app.attempt(() => this.#act("answer_lights", { question_id: id, seen, missing }));
  }

  /** Names a light of the lineup that is not in the room or, without one, says that they all are. */
  pointOut(device?: string): Promise<boolean> {
    return this.app.attempt(() => this.#act("point_out_light", { device_id: device }));
  }

  /** `complete` says whether every room of the home has now been walked. */
  finish(complete?: boolean): Promise<boolean> {
    return this.app.attempt(async () => {
      const { walk } = this.app.model;
      if (this.lights) await this.#act("stop_light_check");
      this.app.sheets.close();
      if (walk) await this.#act("finish_walk", { complete });
      this.show("result");
    });
  }

  /** Leaves the walk. What the radio learned is forgotten, unless the walk was finished. */
  readonly end = (): Promise<boolean> =>
    this.app.attempt(async () => {
      const { walk, lightCheck } = this.app.model;
      await Promise.all([lightCheck && this.#act("stop_light_check"), walk && this.#act("cancel_walk")]);
      this.replan({ placing: undefined });
      this.show("ended");
    });

  readonly takeOver = (): Promise<boolean> =>
    this.app.attempt(async () => {
      await this.#act(this.app.model.walk ? "start_walk" : "stop_light_check", { take_over: true });
      this.replan({ placing: undefined });
      this.show("pick");
    });

  get #checked(): (CheckedRoom | null)[] {
    const { mended } = this.plan;
    return (
      this.app.model.lightCheck?.rooms.map((room, index) => (index in mended ? (mended[index] ?? null) : room)) ?? []
    );
  }

  async #mendCheck(area: string, newArea?: string): Promise<void> {
    const index = this.#checked.findLastIndex((room) => room?.area === area);
    const room = this.#checked[index];
    if (!room) return;
    const { commands, model } = this.app;
    // A device that the person has put elsewhere since stays there.
    const found = room.found.filter((id) => model.device(id)?.area === area);
    // The step is gone if the person has taken it back already.
    if (room.step_id) await commands.act("take_back", { step_id: room.step_id }).catch(() => undefined);
    const data = { device_id: found, area_id: newArea };
    const step = newArea && found.length ? await commands.ask<Step>("set_area", data) : undefined;
    const mended = newArea ? { found, area: newArea, step_id: step?.step_id ?? null } : null;
    this.replan({ mended: { ...this.plan.mended, [index]: mended } });
  }

  /** The papers' methods have no radio walk, and the light check then runs alone. */
  async #startRadio(): Promise<void> {
    if (!this.app.model.home.receiving) return;
    await this.#act("start_walk").catch((error: unknown) => {
      if ((error as Refusal).translation_key !== "walk_needs_auto") throw error;
    });
  }

  #check(area: string): Promise<void> {
    if (!this.app.model.lightCheck) this.replan({ mended: {} });
    return this.#act("check_lights", { area_id: area, include_placed: this.plan.includePlaced });
  }

  #act(action: string, data: object = {}): Promise<void> {
    return this.app.commands.act(action, { ...data, walker: this.plan.walker });
  }
}
