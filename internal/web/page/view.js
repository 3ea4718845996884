import { find, list, make, part, say } from "./dom.js";

const markMs = 350;
const tallyFrames = 180;
const leastDrawn = 0.75;

let tally = { frames: 0, drawn: 0 };

/** @param {number} seconds */
const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/**
 * @param {View} view
 * @returns {Ending}
 */
function curtainOf({ phase, command, pads, ending }) {
  switch (phase) {
    case "ready":
      return { headline: `Press a key to ${pads > 0 ? "play" : "watch"}`, lines: [{
        play: "Play as far as you like, then save a state or stop.",
        run: "The match runs in real time, and cannot be paused.",
        peer: "This side then looks for the other players.",
      }[command]] };
    case "waiting":
      return { headline: command === "peer" ? "Waiting for the other players" : "Starting" };
    case "paused":
      return { headline: "Paused" };
    default:
      return ending ?? { headline: "" };
  }
}

/**
 * @param {View["phase"] | "lost"} phase
 * @param {Ending} curtain
 */
export function showPhase(phase, { headline, lines = [], next = "" }) {
  document.body.dataset.phase = phase;
  say("phase", phase);
  say("headline", headline);
  list("lines", "p", lines);
  say("next", next);
  part("next").hidden = !next;
  say("pause-label", phase === "playing" ? "Pause" : "Play");
  for (const id of ["pause", "step", "save", "reset", "stop"]) find(id, HTMLButtonElement).disabled = phase === "ended" || phase === "lost";
}

/** @param {Reading[]} readings */
function showFigures(readings) {
  const figures = part("figures");
  if (figures.childElementCount === 0) {
    figures.append(...readings.map(({ name, label, unit, meaning }) => {
      const value = Object.assign(make("span"), { id: `figure-${name}` });
      return Object.assign(make("div", make("dt", label), make("dd", value, ...unit ? [make("small", unit)] : [])), { title: meaning });
    }));
  }
  for (const { name, value } of readings) say(`figure-${name}`, value);
}

/** @param {View} view */
export function showView(view) {
  document.title = `${view.title} · snesbench ${view.command}`;
  document.body.dataset.command = view.command;
  say("command", view.command);
  say("title", view.title);
  say("length", view.frames > 0 ? `of ${minutes(view.frames / Math.round(view.fps))}` : "");
  list("facts", "li", view.facts ?? []);
  list("notes", "li", view.notes ?? []);
  part("slow").hidden = !view.slow;
  part("controller").hidden = view.pads === 0;
  showFigures(view.figures ?? []);
  showPhase(view.phase, curtainOf(view));
}

/**
 * @param {View} view
 * @param {Tick | undefined} last
 */
export function showClock(view, last) {
  if (!last) return;
  const frames = last.frame + (last.stall ? 0 : 1);
  say("time", minutes(frames / Math.round(view.fps)));
  say("counter", `${frames} frames`);
}

/**
 * Flags the last rollback or stall beside the picture.
 * @param {Tick[]} ticks
 */
export function markPicture(ticks) {
  const marked = ticks.findLast((tick) => tick.rollback ?? tick.stall), mark = part("mark");
  if (!marked) return;
  say("mark", marked.rollback ? `rollback of ${marked.rollback}` : "stall");
  mark.classList.toggle("stall", !marked.rollback);
  mark.getAnimations().forEach((older) => older.cancel());
  mark.animate({ opacity: [1, 1, 0] }, markMs);
}

/**
 * Says when the browser skips many pictures, which would else pass for the netcode's doing.
 * @param {View} view
 * @param {Tick[]} ticks Those since the last drawing.
 * @param {boolean} drew
 */
export function showDrawn(view, ticks, drew) {
  tally.frames += ticks.filter((tick) => !tick.stall).length;
  tally.drawn += Number(drew);
  if (view.phase === "playing" && tally.frames < tallyFrames) return;
  const share = view.phase === "playing" ? tally.drawn / tally.frames : 1;
  say("skipping", `this browser draws only ${Math.round(100 * share)}% of the frames`);
  part("skipping").hidden = share >= leastDrawn;
  tally = { frames: 0, drawn: 0 };
}
