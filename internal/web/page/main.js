import { part } from "./dom.js";
import { labelKeys, offerPads, watchPads } from "./pads.js";
import { drawPicture } from "./picture.js";
import { allowSound, playSound, toggleMute } from "./sound.js";
import { addTicks, drawTimeline, watchTimeline } from "./timeline.js";
import { markPicture, showClock, showDrawn, showPhase, showView } from "./view.js";

// As in message.go and guest.go.
const kindBGR555 = 1;
const kindSound = 3;
const headerBytes = 12;
const statusReplaced = 4000;

/** The button that each key presses. @type {Record<string, string | undefined>} */
const shortcuts = { KeyP: "pause", KeyN: "step", KeyK: "save", KeyM: "mute", KeyF: "full" };

const socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
socket.binaryType = "arraybuffer";

/** @type {View | undefined} */
let view;
/** What has come since the last drawing. @type {{ picture?: import("./picture.js").Picture, ticks: Tick[] }} */
let fresh = { ticks: [] };
let drawing = 0;

/** @param {PageRequest} request */
function send(request) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

function redraw() {
  drawing ||= requestAnimationFrame(() => {
    drawing = 0;
    if (!view) return;
    if (fresh.picture) drawPicture(fresh.picture);
    showDrawn(view, fresh.ticks, fresh.picture !== undefined);
    markPicture(fresh.ticks);
    showClock(view, fresh.ticks.at(-1));
    drawTimeline(view);
    fresh = { ticks: [] };
  });
}

/** @param {ArrayBuffer} data */
function takeBinary(data) {
  const [kind, first, second] = new Uint32Array(data, 0, headerBytes / Uint32Array.BYTES_PER_ELEMENT);
  if (kind === kindSound) return void playSound(first, new Int16Array(data, headerBytes));
  fresh.picture = { width: first, height: second, pixels: new (kind === kindBGR555 ? Uint16Array : Uint32Array)(data, headerBytes) };
  send({ seen: true });
}

/** @param {Update} update */
function takeUpdate(update) {
  if (update.view) {
    showView(view = update.view);
    offerPads(view.phase === "ended" ? 0 : view.pads);
  }
  if (update.ticks) {
    addTicks(update.ticks);
    fresh.ticks = document.hidden ? update.ticks : fresh.ticks.concat(update.ticks); // a hidden page never draws
  }
}

socket.onmessage = (/** @type {MessageEvent<string | ArrayBuffer>} */ { data }) => {
  if (typeof data === "string") takeUpdate(JSON.parse(data)); else takeBinary(data);
  redraw();
};

socket.onclose = ({ code }) => {
  if (view?.phase === "ended") return;
  showPhase("lost", code === statusReplaced
    ? { headline: "Open in another tab", lines: ["Reload this one to take the game back."] }
    : { headline: "snesbench is gone", lines: ["If it is still running, reload the page."] });
};

function startIfReady() {
  if (view?.phase === "ready") send({ do: "start" });
}

/** @type {Record<string, () => void>} */
const actions = {
  pause: () => send({ do: view?.phase === "playing" ? "pause" : "start" }),
  step: () => send({ do: "step" }),
  save: () => send({ do: "save" }),
  reset: () => send({ do: "reset" }),
  stop: () => send({ do: "stop" }),
  mute: () => part("mute").setAttribute("aria-pressed", String(toggleMute())),
  full: () => void (document.fullscreenElement ? document.exitFullscreen() : part("stage").requestFullscreen()),
  curtain: startIfReady,
};
for (const [id, action] of Object.entries(actions)) part(id).onclick = action;

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey || ["Tab", "Escape"].includes(event.key)) return;
  void allowSound();
  const id = shortcuts[event.code];
  if (id && part(id).checkVisibility()) {
    if (!event.repeat || id === "step") part(id).click();
  } else if (!/^(Digit|F\d)/.test(event.code)) {
    startIfReady();
  }
});
addEventListener("click", (event) => {
  void allowSound();
  // A button that kept the focus would take the space bar.
  if (event.detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
  redraw();
});
document.addEventListener("visibilitychange", () => {
  if (document.hidden && view?.command === "play") send({ do: "pause" });
});

watchPads((pads) => {
  send({ pads });
  if (pads.some(Boolean)) startIfReady();
});
watchTimeline(redraw);
void labelKeys();
