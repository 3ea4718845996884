/** @type {Promise<{ context: AudioContext, queue: AudioWorkletNode }> | undefined} */
let speaker;
let muted = false;

async function openSpeaker() {
  const context = new AudioContext({ latencyHint: "interactive" });
  await context.audioWorklet.addModule("sound-queue.js");
  const queue = new AudioWorkletNode(context, "sound-queue", { numberOfInputs: 0, outputChannelCount: [2] });
  queue.connect(context.destination);
  return { context, queue };
}

/** A browser makes sound only after a key or a click, so each of those calls this. */
export async function allowSound() {
  speaker ??= openSpeaker();
  await (await speaker).context.resume();
}

/**
 * @param {number} rate
 * @param {Int16Array<ArrayBuffer>} samples Interleaved stereo.
 */
export async function playSound(rate, samples) {
  const open = await speaker;
  if (open?.context.state === "running" && !muted) open.queue.port.postMessage({ rate, samples }, [samples.buffer]);
}

export const toggleMute = () => (muted = !muted);
