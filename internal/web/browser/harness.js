// Starts $SNESBENCH, and opens its page in the chromium of the PATH or of $CHROMIUM.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

const snesbench = resolve(process.env.SNESBENCH ?? "../../build/snesbench");
export const folder = mkdtempSync(join(tmpdir(), "snesbench-page-"));

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  chromiumSandbox: process.getuid?.() !== 0, // it will not start as root with one
  args: [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Runs a command to its end, which must be status 0.
 * @param {...string} args
 */
export const run = (...args) => execFileSync(snesbench, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });

/**
 * Starts a command.
 * @param {import("node:test").TestContext} t
 * @param {...string} args
 */
export function start(t, ...args) {
  const child = spawn(snesbench, [...args, "--json"], { cwd: folder });
  t.after(() => child.kill("SIGKILL"));
  let out = "", said = "";
  child.stdout.on("data", (data) => { out += data; });
  child.stderr.on("data", (data) => { said += data; });
  const closed = once(child, "close");
  return {
    pid: child.pid,
    /** @param {RegExp} pattern What standard error will say. */
    async says(pattern) {
      while (!pattern.test(said)) {
        assert.equal(child.exitCode, null, said);
        await Promise.race([once(child.stderr, "data"), closed]);
      }
      return pattern.exec(said)?.[1] ?? "";
    },
    async result(status = 0) {
      assert.equal((await closed)[0], status, said);
      return JSON.parse(out);
    },
  };
}

/**
 * Opens a command's page, which must break no rule, and ask nobody else for anything.
 * @param {import("node:test").TestContext} t
 * @param {ReturnType<typeof start>} command
 * @param {() => void} [prepare] Runs in the page before its own scripts.
 */
export async function open(t, command, prepare) {
  const address = await command.says(/^(http:\S+)\n/m);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(address) || faults.push(`asked for ${request.url()}`));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  if (prepare) await page.addInitScript(prepare);
  await page.goto(address);
  await phase(page, "ready");
  return page;
}

/** @typedef {import("playwright-core").Page} Page */

/** @type {(page: Page, name: string) => Promise<void>} */
export const phase = (page, name) => page.locator(`body[data-phase=${name}]`).waitFor();

/** @param {Page} page */
export const framesOf = async (page) => parseInt(await page.locator("#counter").textContent() || "0");

/**
 * Waits until the page has drawn so many frames.
 * @param {Page} page
 * @param {number} frames
 */
export async function reach(page, frames) {
  for (const deadline = Date.now() + 30_000; await framesOf(page) < frames; await page.waitForTimeout(20)) {
    assert.ok(Date.now() < deadline, `the page never reached ${frames} frames`);
  }
}

/**
 * The canvas, or else a PNG file's bytes as a canvas holds them.
 * @param {Page} page
 * @param {Uint8Array} [png]
 */
export const pictureOf = (page, png) => page.evaluate(async (bytes) => {
  const source = bytes ? await createImageBitmap(new Blob([Uint8Array.from(bytes)])) : document.querySelector("canvas") ?? new Image();
  const brush = new OffscreenCanvas(source.width, source.height).getContext("2d");
  brush?.drawImage(source, 0, 0);
  const digest = await crypto.subtle.digest("SHA-256", brush?.getImageData(0, 0, source.width, source.height).data ?? new Uint8Array());
  return `${source.width}x${source.height} ${new Uint32Array(digest).join("")}`;
}, png && [...png]);

/**
 * Holds the layout to a wide window and a narrow one, and leaves screenshots in $SCREENSHOTS if that is set.
 * @param {Page} page
 * @param {string} name
 */
export async function look(page, name) {
  for (const size of [{ width: 480, height: 900 }, { width: 1440, height: 900 }]) {
    await page.setViewportSize(size);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size.width);
    const box = await page.locator("#picture").boundingBox();
    assert.ok(box && box.width >= 400 && box.y + box.height <= size.height, `the picture is at ${JSON.stringify(box)}`);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `web-${name}-${size.width}.png`), fullPage: true });
  }
}
