import { make, part, say } from "./dom.js";

/** The bits of an input word. @type {Record<string, number>} */
export const buttons = {
  Up: 0x0800, Down: 0x0400, Left: 0x0200, Right: 0x0100, B: 0x8000, A: 0x0080,
  Y: 0x4000, X: 0x0040, L: 0x0020, R: 0x0010, Select: 0x2000, Start: 0x1000,
};
const { Up, Down, Left, Right, B, A, Y, X, L, R, Select, Start } = buttons;

/** Keys go by their place, whatever is printed on them. @type {Record<string, number | undefined>} */
const keys = {
  ArrowUp: Up, ArrowDown: Down, ArrowLeft: Left, ArrowRight: Right, KeyZ: B, KeyX: A, KeyA: Y, KeyS: X, KeyQ: L, KeyW: R,
  ShiftLeft: Select, ShiftRight: Select, Enter: Start, NumpadEnter: Start,
};
/** In the order of the standard gamepad's buttons. */
const gamepadButtons = [B, A, Y, X, L, R, L, R, Select, Start, 0, 0, Up, Down, Left, Right];
const stickThreshold = 0.5;
/** A gamepad has no events, so it is read several times a frame. */
const pollMs = 4;
/** The lab releases the pads of a page that is silent for a second. */
const repeatMs = 250;

/** What each key and finger holds, oldest first. @type {Map<string | number, number>} */
const held = new Map();
let words = [0];
let count = 0;
let seat = 0;
/** @type {(words: number[]) => void} */
let report = () => {};

/** The player that the keys drive, from 0. */
export const ownSeat = () => seat;

/**
 * No d-pad can press opposite ways, and games are not made for it, so the later one wins.
 * @param {number} word
 * @param {number} button
 */
function press(word, button) {
  const axis = [Up | Down, Left | Right].find((both) => both & button) ?? 0;
  return word & ~axis | button;
}

/** @param {Gamepad} gamepad */
function pressedOn({ buttons: own, axes: [x = 0, y = 0] }) {
  const stick = [x < -stickThreshold && Left, x > stickThreshold && Right, y < -stickThreshold && Up, y > stickThreshold && Down];
  return [...stick.map(Number), ...gamepadButtons.filter((_, i) => own[i]?.pressed)];
}

const gamepads = () => navigator.getGamepads().filter((gamepad) => gamepad !== null);

function update() {
  const next = Array.from({ length: count }, () => 0);
  if (count > 0) {
    next[seat] = [...held.values()].reduce(press, 0);
    gamepads().forEach((gamepad, i) => {
      const player = (seat + i) % count;
      next[player] = pressedOn(gamepad).reduce(press, next[player]);
    });
  }
  if (String(next) === String(words)) return;
  report(words = next);
  for (const drawn of document.querySelectorAll("[data-button]")) drawn.classList.toggle("down", (words[seat] & buttonOf(drawn)) !== 0);
}

/** @param {Element} drawn */
const buttonOf = (drawn) => buttons[drawn.getAttribute("data-button") ?? ""];

/** @param {number} player From 0. */
function sit(player) {
  seat = player;
  part("seats").querySelectorAll("button").forEach((button, i) => button.setAttribute("aria-pressed", String(i === seat)));
  update();
}

function describeGamepads() {
  const found = gamepads().length;
  const first = found === 0 ? "For a gamepad, press one of its buttons." : `${found === 1 ? "A gamepad is" : `${found} gamepads are`} connected.`;
  say("gamepads", count > 1 ? `${first} The number keys choose the player, and a second gamepad plays the next.` : first);
}

/** @param {number} pads How many the page may press. */
export function offerPads(pads) {
  if (pads === count) return;
  count = pads;
  part("seats").replaceChildren(...Array.from({ length: count > 1 ? count : 0 }, (_, i) => {
    const button = make("button", `P${i + 1}`);
    button.onclick = () => sit(i);
    return button;
  }));
  describeGamepads();
  sit(0);
}

/**
 * Reports the pads at every change, so that the shortest tap arrives.
 * @param {(words: number[]) => void} send
 */
export function watchPads(send) {
  report = send;
  /** @type {(source: string | number, button?: number) => void} */
  const hold = (source, button) => {
    if (button) held.set(source, button); else held.delete(source);
    update();
  };
  // A key that goes up in another window, or under the Mac's command key, is never reported.
  const release = () => { held.clear(); update(); };
  addEventListener("blur", release);
  addEventListener("keydown", (event) => {
    if (event.metaKey) release();
    if (event.ctrlKey || event.altKey || event.metaKey || count === 0) return;
    const player = Number(/^Digit(\d)$/.exec(event.code)?.[1]);
    if (player >= 1 && player <= count) sit(player - 1);
    if (!keys[event.code]) return;
    event.preventDefault();
    hold(event.code, keys[event.code]);
  });
  addEventListener("keyup", (event) => hold(event.code));
  for (const drawn of document.querySelectorAll("g")) drawn.onpointerdown = (event) => hold(event.pointerId, buttonOf(drawn));
  addEventListener("pointerup", (event) => hold(event.pointerId));
  addEventListener("pointercancel", (event) => hold(event.pointerId));

  let polling = 0;
  addEventListener("gamepadconnected", () => { polling ||= window.setInterval(update, pollMs); describeGamepads(); });
  addEventListener("gamepaddisconnected", describeGamepads);
  setInterval(() => report(words), repeatMs);
}

/** Names the keys as this keyboard does, where the browser tells. */
export async function labelKeys() {
  const layout = await navigator.keyboard?.getLayoutMap();
  for (const cap of document.querySelectorAll("kbd")) cap.textContent = layout?.get(cap.dataset.key ?? "")?.toUpperCase() ?? cap.textContent;
}
