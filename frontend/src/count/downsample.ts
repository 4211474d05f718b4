// Runs on the audio thread: turns the microphone's samples into 16-bit ones at 16 kHz, and posts them in blocks.
// Asking the browser for a 16 kHz context would be shorter, but Firefox then refuses the microphone.

// The audio thread's globals, which TypeScript's DOM library leaves out.
declare const sampleRate: number;
declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}

const RATE_HZ = 16000;
const BLOCK_SAMPLES = RATE_HZ / 8;
const INT16_MAX = 32767;

class Downsample extends AudioWorkletProcessor {
  #block = new Int16Array(BLOCK_SAMPLES);
  #filled = 0;
  #last = 0;
  /** When the next output sample is due, in input samples after `#last`. */
  #due = 0;

  process(inputs: Float32Array[][]): boolean {
    for (const sample of inputs[0]?.[0] ?? []) {
      for (; this.#due <= 1; this.#due += sampleRate / RATE_HZ)
        this.#put(this.#last + (sample - this.#last) * this.#due);
      this.#due -= 1;
      this.#last = sample;
    }
    return true;
  }

  #put(value: number): void {
    this.#block[this.#filled++] = Math.max(-1, Math.min(1, value)) * INT16_MAX;
    if (this.#filled < BLOCK_SAMPLES) return;
    this.port.postMessage(this.#block);
    this.#filled = 0;
  }
}

registerProcessor("downsample", Downsample);
export {};
