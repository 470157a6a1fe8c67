// A photo, flattened so that its squares lie under those of a drawing.

import { Refusal } from "../../api.js";
import { html } from "../../dom.js";
import { through } from "../perspective.js";

const PHOTO_PIXELS = 1280; // the longer side: a phone's own photo is slow to sample
const PLACE_PIXELS = 36; // about as large as a place shows on a phone

/** A picture's `size`, `url` and `pixels`. */
export async function openPhoto(blob) {
  const bitmap = await createImageBitmap(blob).catch(() => {
    throw new Refusal("That is not a picture that this browser can show.");
  });
  const scale = Math.min(1, PHOTO_PIXELS / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * scale));
  const pen = html("canvas", { width, height }).getContext("2d");
  pen.drawImage(bitmap, 0, 0, width, height);
  const pixels = new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer);
  return { size: [width, height], url: URL.createObjectURL(blob), pixels };
}

/**
 * Paints the places in `view`. `corners` are where the corner places of `anchor` are in the photo,
 * and whatever is outside `anchor` stands `gap` places further off.
 */
export function paintUnder(canvas, { size, pixels }, corners, anchor, view, gap) {
  const [left, top, right, bottom] = anchor;
  const places = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  const onto = through(places, corners);
  const [xs, ys] = [0, 1].map((axis) =>
    Array.from({ length: (view[axis + 2] - view[axis] + 1) * PLACE_PIXELS }, (_, n) => {
      const along = view[axis] - 0.5 + (n + 0.5) / PLACE_PIXELS;
      const way = Number(along > anchor[axis + 2] + 0.5) - Number(along < anchor[axis] - 0.5);
      return along + way * gap;
    }),
  );
  const flat = new ImageData(xs.length, ys.length);
  const painted = new Uint32Array(flat.data.buffer);
  for (let n = 0; n < painted.length; n++) {
    const [x, y] = onto([xs[n % xs.length], ys[Math.floor(n / xs.length)]]).map(Math.round);
    if (x >= 0 && x < size[0]) painted[n] = pixels[y * size[0] + x] ?? 0;
  }
  Object.assign(canvas, { width: xs.length, height: ys.length });
  canvas.getContext("2d").putImageData(flat, 0, 0);
}
