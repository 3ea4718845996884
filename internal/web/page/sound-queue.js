// The game and the sound card have different clocks. This runs on the sound's own
// thread, and plays a little faster or slower to keep a short queue between them.

const size = 1 << 16;
const targetSeconds = 0.05;
/** A queue this many times the target is cut, since late sound is worse than a gap. */
const tooLong = 3;
/** The most that the pitch bends: a twelfth of a semitone. */
const maxBend = 0.005;
/** What is left of the last level after each sample of a gap, which spares a click. */
const fade = 0.995;
const fullScale = 32768;

/**
 * A Catmull-Rom curve through four samples, between the middle two.
 * @param {Float32Array} ring
 * @param {number} at
 */
function sampleAt(ring, at) {
  const whole = Math.floor(at), t = at - whole;
  const a = ring[whole % size], b = ring[(whole + 1) % size], c = ring[(whole + 2) % size], d = ring[(whole + 3) % size];
  return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

class SoundQueue extends AudioWorkletProcessor {
  rings = [new Float32Array(size), new Float32Array(size)];
  levels = [0, 0];
  rate = sampleRate;
  written = 0;
  read = 0;
  flowing = false;

  constructor() {
    super();
    this.port.onmessage = (/** @type {MessageEvent<{ rate: number, samples: Int16Array }>} */ { data }) => {
      this.rate = data.rate;
      for (let i = 0; i < data.samples.length; i += 2, this.written++) {
        this.rings[0][this.written % size] = data.samples[i] / fullScale;
        this.rings[1][this.written % size] = data.samples[i + 1] / fullScale;
      }
    };
  }

  /**
   * @param {Float32Array[][]} _inputs
   * @param {Float32Array[][]} outputs
   */
  process(_inputs, [channels]) {
    const target = targetSeconds * this.rate;
    if (this.written - this.read > tooLong * target) this.read = this.written - target;
    const excess = (this.written - this.read) / target - 1;
    const step = this.rate / sampleRate * (1 + maxBend * Math.min(excess, 1));
    this.flowing ||= excess >= 0;
    for (let i = 0; i < channels[0].length; i++) {
      this.flowing &&= this.read + 3 < this.written;
      for (let side = 0; side < 2; side++) {
        channels[side][i] = this.levels[side] = this.flowing ? sampleAt(this.rings[side], this.read) : this.levels[side] * fade;
      }
      if (this.flowing) this.read += step;
    }
    return true;
  }
}

registerProcessor("sound-queue", SoundQueue);
