// The phone's microphone and accelerometer. Neither is open outside the life of a Sensors object.

// These would flatten the very differences between voices, and between near and far, that the count relies on.
const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const BUTTERWORTH_DB = [-5.85, -4.42, -0.92, 8.17];

export class Sensors {
  /** Whether the accelerometer has given a reading. */
  feels = false;

  #context = new AudioContext();
  #ended = new AbortController();
  #readings = [];

  /** Call it from a tap. `onblock` gets Int16 samples and Float32 rows of seconds, x, y, z; `onlost` nothing. */
  async open(onblock, onlost) {
    const { signal } = this.#ended;
    // iOS asks only while the tap is fresh. Without the accelerometer, the microphone is still worth having.
    const asked = window.DeviceMotionEvent?.requestPermission?.().catch(() => {});
    const stream = await navigator.mediaDevices.getUserMedia({ audio: UNPROCESSED });
    this.#onClose(() => stream.getTracks().forEach((track) => track.stop()));
    signal.throwIfAborted();
    await Promise.all([asked, this.#context.audioWorklet.addModule(new URL("downsample.js", import.meta.url))]);

    const downsample = new AudioWorkletNode(this.#context, "downsample", { channelCount: 1, channelCountMode: "explicit" });
    downsample.port.onmessage = ({ data }) => signal.aborted || onblock(data, new Float32Array(this.#readings.splice(0)));
    const lowPass = BUTTERWORTH_DB.map((Q) => new BiquadFilterNode(this.#context, { frequency: 7200, Q }));
    [...lowPass, downsample, this.#context.destination].reduce(
      (from, to) => from.connect(to),
      this.#context.createMediaStreamSource(stream),
    );
    await this.#context.resume();

    stream.getAudioTracks()[0].addEventListener("ended", onlost, { signal });
    const began = performance.now();
    const feel = ({ timeStamp, accelerationIncludingGravity: reading }) => {
      if (typeof reading?.x !== "number") return;
      this.feels = true;
      this.#readings.push((timeStamp - began) / 1000, reading.x, reading.y, reading.z);
    };
    window.addEventListener("devicemotion", feel, { signal });
    navigator.wakeLock?.request().then(
      (lock) => this.#onClose(() => lock.release()),
      () => {},
    );
  }

  close() {
    if (this.#ended.signal.aborted) return;
    this.#ended.abort();
    this.#context.close();
  }

  #onClose(action) {
    if (this.#ended.signal.aborted) action();
    else this.#ended.signal.addEventListener("abort", action);
  }
}
