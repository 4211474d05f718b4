// The phone's microphone and accelerometer. Neither is open outside the life of a Sensors object.

import { ScreenAwake } from "../common/awake.ts";

/** Processing would flatten the differences between voices, and between near and far, that the count relies on. */
const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
/** The resonances of the four stages of an eighth-order Butterworth low-pass filter. */
const BUTTERWORTH_Q_DB = [-5.85, -4.42, -0.92, 8.17];
/** Nine tenths of the highest frequency that 16 kHz samples can hold. */
const CUTOFF_HZ = 7200;

/** Only iOS has this, and a desktop browser may have no DeviceMotionEvent at all. */
interface MotionPermission {
  DeviceMotionEvent?: { requestPermission?: () => Promise<unknown> };
}

export class Sensors {
  /** Whether the accelerometer has given a reading. */
  hasMotion = false;

  #context = new AudioContext();
  #ended = new AbortController();
  #readings: number[] = [];

  /** Call it from a tap. `onBlock` gets sound, and the accelerometer's rows of seconds, x, y, z since the last. */
  async open(onBlock: (samples: Int16Array, readings: Float32Array) => void, onLost: () => void): Promise<void> {
    const { signal } = this.#ended;
    // iOS asks only while the tap is fresh. Without the accelerometer, the microphone is still worth having.
    const asked = (window as MotionPermission).DeviceMotionEvent?.requestPermission?.().catch(() => undefined);
    const stream = await navigator.mediaDevices.getUserMedia({ audio: UNPROCESSED });
    this.#onClose(() => stream.getTracks().forEach((track) => track.stop()));
    signal.throwIfAborted();
    await Promise.all([asked, this.#context.audioWorklet.addModule(new URL("downsample.js", import.meta.url))]);

    const mono = { channelCount: 1, channelCountMode: "explicit" } as const;
    const downsample = new AudioWorkletNode(this.#context, "downsample", mono);
    downsample.port.onmessage = ({ data }: MessageEvent<Int16Array>) => {
      if (!signal.aborted) onBlock(data, new Float32Array(this.#readings.splice(0)));
    };
    const lowPass = BUTTERWORTH_Q_DB.map((Q) => new BiquadFilterNode(this.#context, { frequency: CUTOFF_HZ, Q }));
    [...lowPass, downsample, this.#context.destination].reduce<AudioNode>(
      (from, to) => from.connect(to),
      this.#context.createMediaStreamSource(stream),
    );
    await this.#context.resume();

    stream.getAudioTracks()[0]?.addEventListener("ended", onLost, { signal });
    const began = performance.now();
    const read = ({ timeStamp, accelerationIncludingGravity: reading }: DeviceMotionEvent) => {
      if (typeof reading?.x !== "number") return;
      this.hasMotion = true;
      this.#readings.push((timeStamp - began) / 1000, reading.x, reading.y ?? 0, reading.z ?? 0);
    };
    window.addEventListener("devicemotion", read, { signal });
    const awake = new ScreenAwake();
    awake.set(true);
    this.#onClose(() => awake.set(false));
  }

  close(): void {
    if (this.#ended.signal.aborted) return;
    this.#ended.abort();
    void this.#context.close();
  }

  #onClose(action: () => void): void {
    if (this.#ended.signal.aborted) action();
    else this.#ended.signal.addEventListener("abort", action);
  }
}
