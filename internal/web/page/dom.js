/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * Strings become text, never markup.
 * @param {string} tag
 * @param {...(string | Node)} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Leaves the same text alone, which spares a layout and keeps a selection.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  const element = part(id);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} id
 * @param {string} tag
 * @param {string[]} lines
 */
export function list(id, tag, lines) {
  const element = part(id);
  if (element.textContent !== lines.join("")) element.replaceChildren(...lines.map((line) => make(tag, line)));
}

/** @param {HTMLCanvasElement} canvas */
export function brushOf(canvas) {
  const brush = canvas.getContext("2d", { alpha: false });
  if (!brush) throw new Error("this browser cannot draw on a canvas");
  return brush;
}
