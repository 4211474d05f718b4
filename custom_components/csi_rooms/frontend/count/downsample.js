// Runs on the audio thread: turns the microphone's samples into 16-bit ones at 16 kHz, and posts them in blocks.
// Asking the browser for a 16 kHz context would be shorter, but Firefox then refuses the microphone.

const RATE = 16000;
const BLOCK = RATE / 8;

registerProcessor(
  "downsample",
  class extends AudioWorkletProcessor {
    #block = new Int16Array(BLOCK);
    #filled = 0;
    #last = 0;
    #due = 0;

    process([[samples = []]]) {
      for (const sample of samples) {
        for (; this.#due <= 1; this.#due += sampleRate / RATE) this.#put(this.#last + (sample - this.#last) * this.#due);
        this.#due -= 1;
        this.#last = sample;
      }
      return true;
    }

    #put(value) {
      this.#block[this.#filled++] = Math.max(-1, Math.min(1, value)) * 32767;
      if (this.#filled < BLOCK) return;
      this.port.postMessage(this.#block);
      this.#filled = 0;
    }
  },
);
