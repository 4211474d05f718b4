import assert from "node:assert/strict";
import { test } from "node:test";

import { Traces } from "../src/panel/trace.ts";

function values(samples: [time: number, value: number | null | undefined][]): number[][] {
  const traces = new Traces();
  for (const [time, value] of samples) traces.add(value === undefined ? {} : { node: value }, time);
  return traces.stretches("node").map((stretch) => stretch.map(([, value]) => value));
}

test("a second without frames is a gap, and a still second is not", () => {
  const seconds = [0.5, 0, undefined, 0.7, null, 1];
  assert.deepEqual(values(seconds.map((value, time) => [time, value])), [[0.5, 0], [0.7], [1]]);
});

test("a pause in the subscription is not bridged, and old samples are dropped", () => {
  const times = [0, 30, 31, 70];
  assert.deepEqual(values(times.map((time) => [time, time / 100])), [[0.3, 0.31], [0.7]]);
});
