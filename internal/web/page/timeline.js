import { brushOf, find } from "./dom.js";
import { buttons, ownSeat } from "./pads.js";

const canvas = find("timeline", HTMLCanvasElement);
const brush = brushOf(canvas);
const style = getComputedStyle(canvas);
const colour = Object.fromEntries(
  ["card", "back", "rule", "soft", "accent", "rollback", "guess", "stall", "blue", "green", "red", "yellow"]
    .map((name) => [name, style.getPropertyValue(`--${name}`)]));
/** @type {Record<string, string | undefined>} */
const buttonColour = { X: colour.blue, Y: colour.green, A: colour.red, B: colour.yellow };
const maxTicks = 600;
// In CSS pixels.
const tickWidth = 3;
const gutter = 44;

/** @type {Tick[]} */
let ticks = [];
let width = 0;
let height = 0;

/** @param {Tick[]} more */
export function addTicks(more) {
  ticks = ticks.concat(more).slice(-maxTicks);
}

/** @param {() => void} redraw */
export function watchTimeline(redraw) {
  new ResizeObserver(() => {
    [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    brush.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(brush, { font: `${style.fontSize} ${style.fontFamily}`, textAlign: "right", textBaseline: "middle" });
    redraw();
  }).observe(canvas);
}

/** @type {(fill: string, x: number, y: number, across: number, down: number) => void} */
function box(fill, x, y, across, down) {
  brush.fillStyle = fill;
  brush.fillRect(x, y, across, down);
}

/** @type {(text: string, y: number) => void} */
function label(text, y) {
  brush.fillStyle = colour.soft;
  brush.fillText(text, gutter - 6, y);
}

/** @param {(tick: Tick, x: number) => void} draw The newest tick is at the right. */
function eachTick(draw) {
  const fit = Math.min(Math.floor((width - gutter) / tickWidth), ticks.length);
  for (let age = 1; age <= fit; age++) draw(ticks[ticks.length - age], width - age * tickWidth);
}

function drawPresses() {
  const lanes = Object.entries(buttons), lane = height / lanes.length;
  lanes.forEach(([name, bit], i) => {
    box(colour.back, gutter, i * lane + 1, width - gutter, lane - 2);
    label(name, (i + 0.5) * lane);
    eachTick((tick, x) => {
      if ((tick.pads?.[ownSeat()] ?? 0) & bit) box(buttonColour[name] ?? colour.accent, x, i * lane + 1, tickWidth, lane - 2);
    });
  });
}

/** @param {number} limit The prediction limit. */
function drawNetcode(limit) {
  const margin = 6, deepest = Math.max(limit, 1, ...ticks.map((tick) => tick.rollback ?? 0));
  /** @param {number} depth */
  const top = (depth) => Math.round(height - margin - depth / deepest * (height - 2 * margin));
  /** @type {(fill: string, x: number, across: number, depth?: number) => void} */
  const bar = (fill, x, across, depth) => { if (depth) box(fill, x, top(depth), across, top(0) - top(depth)); };
  box(colour.back, gutter, margin, width - gutter, height - 2 * margin);
  for (const depth of new Set([0, Math.round(deepest / 2), deepest])) {
    box(colour.rule, gutter, top(depth), width - gutter, 1);
    label(String(depth), top(depth));
  }
  eachTick((tick, x) => {
    bar(tick.stall ? colour.stall : colour.guess, x, tickWidth, tick.stall ? deepest : tick.guessed);
    bar(colour.rollback, x, tickWidth - 1, tick.rollback);
  });
}

/** @param {View} view */
export function drawTimeline(view) {
  box(colour.card, 0, 0, width, height);
  if (view.command === "play") drawPresses(); else drawNetcode(view.depth);
}
