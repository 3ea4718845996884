import assert from "node:assert/strict";
import { test } from "node:test";

const cardRate = 48000, gameRate = 32040, block = 128, toneHz = 440;

/** @typedef {{ port: { onmessage(event: object): void }, process(inputs: [], outputs: Float32Array[][]): boolean }} Queue */
/** @type {new () => Queue} */
let SoundQueue;
Object.assign(globalThis, {
  sampleRate: cardRate,
  AudioWorkletProcessor: class { port = {}; },
  registerProcessor: (/** @type {string} */ _, /** @type {new () => Queue} */ processor) => { SoundQueue = processor; },
});
await import(new URL("../page/sound-queue.js", import.meta.url).href);

/**
 * Plays a tone on the left, a frame at a time, from a game whose clock runs at this speed.
 * @param {number} speed
 * @param {number} seconds
 */
function listen(speed, seconds) {
  const queue = new SoundQueue(), frame = gameRate / 60, heard = [];
  for (let sent = 0; heard.length < seconds * cardRate;) {
    for (; sent <= heard.length / cardRate * gameRate * speed; sent += frame) {
      const samples = Int16Array.from({ length: 2 * frame }, (_, i) => i % 2 ? 0 : 16384 * Math.sin(2 * Math.PI * toneHz * (sent + i / 2) / gameRate));
      queue.port.onmessage({ data: { rate: gameRate, samples } });
    }
    const sides = [new Float32Array(block), new Float32Array(block)];
    queue.process([], [sides]);
    assert.ok(sides[1].every((sample) => sample === 0));
    heard.push(...sides[0]);
  }
  return heard.slice(cardRate / 2);
}

test("a tone comes through unbroken and in tune, though the two clocks differ", () => {
  for (const speed of [0.998, 1, 1.002]) {
    const heard = listen(speed, 30), turn = 2 * Math.cos(2 * Math.PI * toneHz / cardRate);
    // Each sample of a sine follows from the two before it.
    assert.equal(heard.findIndex((sample, i) => i > 1 && Math.abs(sample - turn * heard[i - 1] + heard[i - 2]) > 0.001), -1);
    const hz = heard.filter((sample, i) => sample >= 0 && heard[i - 1] < 0).length / heard.length * cardRate;
    assert.ok(Math.abs(hz / toneHz - 1) < 0.005, `${hz} Hz at the speed ${speed}`);
  }
});
