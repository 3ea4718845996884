// Measures run --web on Linux: $SECONDS_OF_PLAY of the built-in game over $PROFILE, with the page open and keys going.
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open, reach, start } from "./harness.js";

const seconds = Number(process.env.SECONDS_OF_PLAY ?? 60), profile = process.env.PROFILE ?? "transcontinental";
const msPerClockTick = 10, userAndSystemFields = [13, 15];

test("the frame rate of run --web", async (t) => {
  const command = start(t, "run", "--web", "--profile", profile, "--input-delay", "2", "--duration", `${seconds + 3}s`);
  const page = await open(t, command, () => {
    const seen = { drawn: 0, frame: 0, at: 0 }, draw = CanvasRenderingContext2D.prototype.putImageData;
    Object.assign(CanvasRenderingContext2D.prototype, {
      /** @this {CanvasRenderingContext2D} @param {Parameters<typeof draw>} args */
      putImageData(...args) { seen.drawn++; draw.apply(this, args); },
    });
    globalThis.WebSocket = class extends WebSocket {
      /** @param {string | URL} address */
      constructor(address) {
        super(address);
        this.addEventListener("message", ({ data }) => {
          const last = typeof data === "string" && JSON.parse(data).ticks?.at(-1);
          if (last) Object.assign(seen, { frame: last.frame, at: performance.now() });
        });
      }
    };
    Object.assign(globalThis, { seen });
  });
  const browser = await page.context().browser()?.newBrowserCDPSession();
  const sample = async () => ({
    browserMs: (await browser?.send("SystemInfo.getProcessInfo"))?.processInfo.reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0) ?? NaN,
    cpuMs: readFileSync(`/proc/${command.pid}/stat`, "utf8").split(" ").slice(...userAndSystemFields).reduce((sum, field) => sum + Number(field) * msPerClockTick, 0),
    .../** @type {{ drawn: number, frame: number, at: number }} */ (await page.evaluate("seen")),
  });
  await page.keyboard.press("Space");
  await reach(page, 30);
  const first = await sample(), keys = ["ArrowRight", "KeyZ", "ArrowUp", "KeyA", "ArrowLeft", "KeyS", "ArrowDown"];
  for (let i = 0, end = Date.now() + 1000 * seconds; Date.now() < end; i++) await page.keyboard.press(keys[i % keys.length], { delay: 200 });
  const last = await sample(), frames = last.frame - first.frame, took = (last.at - first.at) / 1000;
  const summary = await command.result();
  t.diagnostic(`${(frames / took).toFixed(2)} frames a second reached the page, which drew ${((last.drawn - first.drawn) / took).toFixed(1)}; the log has ${summary.peers[0].fps.toFixed(2)}`);
  t.diagnostic(`Chromium, with no GPU and every message copied to this script, took ${((last.browserMs - first.browserMs) / (last.drawn - first.drawn)).toFixed(1)} ms of CPU for each picture drawn`);
  t.diagnostic(`snesbench took ${((last.cpuMs - first.cpuMs) / frames).toFixed(2)} ms of CPU a frame, with ${summary.peers[0].rollbacks} rollbacks; warnings: ${summary.warnings ?? "none"}`);
});
