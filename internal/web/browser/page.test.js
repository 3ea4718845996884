import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, framesOf, look, open, phase, pictureOf, reach, run, start } from "./harness.js";

/** @param {string} name */
const read = (name) => readFileSync(join(folder, name));
/** @param {string} name An inputs file. */
const inputsIn = (name) => read(name).toString().trimEnd().split("\n");

test("play: keys change the picture, and the inputs give the saved state again", async (t) => {
  const command = start(t, "play", "--web");
  const page = await open(t, command, () => {
    const send = MessagePort.prototype.postMessage;
    MessagePort.prototype.postMessage = function (message) {
      if (message.samples?.some(Boolean)) document.body.dataset.heard = message.rate;
      send.call(this, message);
    };
  });
  await page.keyboard.press("Space");
  await reach(page, 30);
  const first = await pictureOf(page);
  await page.keyboard.down("ArrowRight");
  await page.keyboard.down("KeyZ");
  await reach(page, await framesOf(page) + 30);
  await page.keyboard.up("ArrowRight");
  await page.keyboard.up("KeyZ");
  await page.locator("body[data-heard^='32']").waitFor();
  await page.keyboard.press("KeyP");
  await phase(page, "paused");
  await page.waitForTimeout(300);

  // Each key is down for less than a frame, since none runs until the step.
  let frames = await framesOf(page);
  const steps = {
    ArrowUp: "0800 0000", ArrowDown: "0400 0000", ArrowLeft: "0200 0000", KeyX: "0080 0000", KeyA: "4000 0000", KeyS: "0040 0000",
    KeyQ: "0020 0000", KeyW: "0010 0000", ShiftRight: "2000 0000", Enter: "1000 0000", Digit2: "0000 0000", KeyZ: "0000 8000",
  };
  for (const key of Object.keys(steps)) {
    await page.keyboard.press(key);
    await page.keyboard.press("KeyN");
    await reach(page, ++frames);
  }
  const savedAt = frames, saved = await pictureOf(page);
  assert.notEqual(saved, first);
  await page.getByRole("button", { name: "Save state" }).click();
  await page.getByText(`play-frame${savedAt}.state`).waitFor();
  await look(page, "play");
  await page.keyboard.press("KeyN");
  await reach(page, ++frames);
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByText(`stopped after ${frames} frames`).waitFor();
  await look(page, "play-ended");

  const left = await command.result();
  assert.deepEqual(inputsIn(left.inputs).slice(savedAt - Object.keys(steps).length, savedAt), Object.values(steps));
  assert.ok(inputsIn(left.inputs).includes("8100 0000"));
  assert.equal(JSON.parse(run("play", "--inputs", left.inputs, "--save-state", "end.state", "--json")).final_checksum, left.final_checksum);
  assert.deepEqual(read("end.state"), read(left.state));
  run("play", "--inputs", left.inputs, "--frames", `${savedAt}`, "--save-state", "again.state", "--screenshot", "again.png");
  assert.deepEqual(read("again.state"), read(left.saved_states[0]));
  assert.equal(await pictureOf(page, read("again.png")), saved);
  run("play", "--frames", `${savedAt}`, "--screenshot", "unplayed.png");
  assert.notEqual(await pictureOf(page, read("unplayed.png")), saved);

  // A match from the saved state, by hand too.
  const match = start(t, "run", "--web", "--load-state", left.saved_states[0], "--profile", "transcontinental", "--frames", "240", "--out", "match");
  const second = await open(t, match);
  await look(second, "run-ready");
  await second.keyboard.down("ArrowLeft");
  await second.locator("#mark", { hasText: /^rollback of \d$/ }).waitFor({ state: "attached" });
  await second.keyboard.up("ArrowLeft");
  await second.getByText("completed after 240 frames").waitFor();
  await look(second, "run-ended");
  const summary = await match.result();
  assert.equal(await second.locator("#figure-rollbacks").textContent(), `${summary.peers[0].rollbacks}`);
  assert.equal(JSON.parse(run("replay", "match", "--save-inputs", "match.txt", "--json")).final_checksum, summary.final_checksum);
  assert.deepEqual(new Set(inputsIn("match.txt").map((line) => line.slice(0, 4)).filter((word) => word !== "0000")), new Set(["0200"]));
});

test("a gamepad plays, opposite ways never meet, and a title stays text", async (t) => {
  const title = "<img src=x>&amp;", rom = readFileSync("../../game/game.sfc");
  rom.write(title.padEnd(21), 0x7fc0);
  writeFileSync(join(folder, "marked-up.sfc"), rom);
  const command = start(t, "play", "--web", "--rom", "marked-up.sfc");
  const page = await open(t, command);
  assert.equal(await page.locator("h1").textContent(), title);
  await page.keyboard.press("KeyN");
  await phase(page, "paused");
  for (const key of ["ArrowLeft", "ArrowRight"]) {
    await page.keyboard.down(key);
    await page.keyboard.press("KeyN");
    await reach(page, key === "ArrowLeft" ? 2 : 3);
  }
  await page.evaluate(() => {
    dispatchEvent(new Event("blur"));
    const pads = [{ axes: [0, -1], buttons: [{ pressed: true }] }, null, { axes: [], buttons: Object.assign(Array(16), { 9: { pressed: true } }) }];
    Object.assign(navigator, { getGamepads: () => pads });
    dispatchEvent(new Event("gamepadconnected"));
  });
  await page.locator("#pad .down[data-button=B]").waitFor();
  await page.keyboard.press("KeyN");
  await reach(page, 4);
  await page.getByRole("button", { name: "Stop" }).click();
  assert.deepEqual(inputsIn((await command.result()).inputs), ["0000 0000", "0200 0000", "0100 0000", "8800 1000"]);
});

test("peer: a person plays over UDP, and the match goes on without the page", async (t) => {
  run("keygen", "match.key");
  const both = ["--sim", "arena", "--key-file", "match.key", "--frames", "360", "--profile", "wifi"];
  const host = start(t, "peer", "--listen", "127.0.0.1:0", "--out", "host", ...both);
  const guest = start(t, "peer", "--web", "--connect", await host.says(/(127\.0\.0\.1:\d+)/), "--out", "guest", ...both);
  const page = await open(t, guest);
  await page.keyboard.down("KeyX");
  await page.getByText("you are player 2").waitFor();
  await reach(page, 20);
  await page.close();
  const summary = await guest.result();
  assert.equal((await host.result()).final_checksum, summary.final_checksum);
  assert.equal(JSON.parse(run("replay", "host", "guest", "--save-inputs", "udp.txt", "--json")).final_checksum, summary.final_checksum);
  const own = inputsIn("udp.txt").map((line) => line.slice(5));
  assert.deepEqual([own[10], own.at(-1)], ["0080", "0000"]);
});
