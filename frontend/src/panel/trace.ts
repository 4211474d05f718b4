// The last minute of a value from 0 to 1, as a line that runs in from the right.

import { html, nothing, svg } from "lit";

import type { Content } from "../common/controls.ts";

const SECONDS = 60;
/** Samples come once a second. A longer pause than this is a gap, and is not bridged. */
const MAX_PAUSE_SECONDS = 3;
const HEIGHT = 100;

interface Sample {
  time: number;
  values: Record<string, number | null>;
}

/** Holds the samples of several named traces. */
export class Traces {
  #samples: Sample[] = [];

  add(values: Sample["values"], time = performance.now() / 1000): void {
    this.#samples = [...this.#samples.filter((sample) => sample.time >= time - SECONDS), { time, values }];
  }

  /** The unbroken stretches of one trace, as points of seconds before the latest sample, and value. */
  stretches(name: string): [age: number, value: number][][] {
    const now = this.#samples.at(-1)?.time ?? 0;
    const stretches: [number, number][][] = [];
    let lastTime = -Infinity;
    for (const { time, values } of this.#samples) {
      const value = values[name] ?? null;
      if (value !== null) {
        if (time - lastTime > MAX_PAUSE_SECONDS) stretches.push([]);
        stretches.at(-1)?.push([now - time, value]);
      }
      lastTime = value === null ? -Infinity : time;
    }
    return stretches;
  }
}

export function trace(traces: Traces, name: string, label: string, threshold?: number): Content {
  const y = (value: number) => ((1 - value) * HEIGHT).toFixed(1);
  const lines = traces.stretches(name).map((stretch) => {
    const points = stretch.map(([age, value]) => [(SECONDS - age).toFixed(2), y(value)]);
    const line = points.join(" ");
    return svg`
      <path class="under" d="M${points[0]?.[0]},${HEIGHT} ${line} V${HEIGHT}" />
      <path class="line" d="M${line} h0" />`;
  });
  return html`<svg
    class="trace"
    viewBox="0 0 ${SECONDS} ${HEIGHT}"
    preserveAspectRatio="none"
    role="img"
    aria-label=${label}
  >
    ${lines} ${threshold === undefined ? nothing : svg`<path class="threshold" d="M0,${y(threshold)} H${SECONDS}" />`}
  </svg>`;
}
