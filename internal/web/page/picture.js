import { brushOf, find } from "./dom.js";

const canvas = find("picture", HTMLCanvasElement);
const brush = brushOf(canvas);
const opaque = 0xff000000;
const snesWidth = 256;
const snesLines = [224, 239];

// Repeating the top bits below makes 31 full white.
const colours = Uint32Array.from({ length: 1 << 15 }, (_, c) => {
  const wide = (c & 31) | ((c >> 5) & 31) << 8 | (c >> 10) << 16;
  return opaque | wide << 3 | (wide >> 2) & 0x070707;
});

let image = new ImageData(canvas.width, canvas.height);

/**
 * A hi-res or interlaced SNES picture fills the same screen as any other.
 * @param {number} width
 * @param {number} height
 */
function ratioOf(width, height) {
  const lines = snesLines.find((plain) => height === plain || height === 2 * plain);
  return lines && (width === snesWidth || width === 2 * snesWidth) ? snesWidth / lines : width / height;
}

/**
 * @typedef {{ width: number, height: number, pixels: Uint16Array | Uint32Array }} Picture BGR555 or RGB888.
 * @param {Picture} picture
 */
export function drawPicture({ width, height, pixels }) {
  if (width !== image.width || height !== image.height) {
    image = new ImageData(width, height);
    [canvas.width, canvas.height] = [width, height];
    canvas.style.setProperty("--ratio", String(ratioOf(width, height)));
  }
  const out = new Uint32Array(image.data.buffer);
  if (pixels instanceof Uint16Array) {
    for (let i = 0; i < out.length; i++) out[i] = colours[pixels[i] & 0x7fff];
  } else {
    for (let i = 0; i < out.length; i++) out[i] = opaque | (pixels[i] >> 16) & 0xff | pixels[i] & 0xff00 | (pixels[i] & 0xff) << 16;
  }
  brush.putImageData(image, 0, 0);
}
