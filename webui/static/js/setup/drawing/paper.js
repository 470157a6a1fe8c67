// Shows a sketch with a spare place all round it, and takes taps on its places.

import { Board, labelName } from "../../board.js";
import { fill, html } from "../../dom.js";
import { NO_CELL } from "../../pieces.js";
import { HOLE, POOL, placesIn, REEF } from "./sketch.js";

const PITCH = 30; // millimetres, which suits the pieces
const MARGIN = 1.5; // that a Board adds, and the photo under it lacks
const GROUNDS = {
  [POOL]: ["pool", "Pool"],
  [REEF]: ["reef", "Reef"],
  [HOLE]: ["hole", "a hole"],
  [NO_CELL]: ["none", "nothing"],
};

export class Paper {
  /** @param {Scene} scene */
  constructor(scene, sketch, label, onTap) {
    this.scene = scene;
    this.sketch = sketch;
    this.label = label;
    this.onTap = onTap;
    this.canvas = html("canvas", { hidden: true });
    this.node = html("div.paper", { "data-repeats": true });
    this.fit();
  }

  fit() {
    this.view = this.sketch.box().map((edge, side) => edge + (side < 2 ? -1 : 1));
  }

  /** The view only grows, so that the places stay under the finger. */
  draw() {
    const [{ sketch }, before] = [this, this.view];
    this.fit();
    this.view = this.view.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, before[side]));
    const rows = placesIn(this.view);
    const cells = rows.flatMap((row, down) =>
      row.map((place, across) => ({
        cell: /** @type {Cell} */ (["plan", down, across]),
        at: place.map((along) => along * PITCH),
        name: sketch.nameOf(place) || `Outside, row ${down + 1}, place ${across + 1}`,
        letter: sketch.at(place),
      })),
    );
    /** @type {Figure[]} */
    const art = cells.map(({ at: [x, y], letter }) => {
      const [half, kind] = [PITCH / 2 - 1, (GROUNDS[letter] ?? GROUNDS[REEF])[0]];
      const square = { x: x - half, y: y - half, width: 2 * half, height: 2 * half };
      return [`rect.${kind}`, { ...square, rx: letter === HOLE ? half : 2 }];
    });
    const box = this.view.map((edge, n) => edge * PITCH + (n < 2 ? -1 : 1) * (PITCH / 2 - MARGIN));
    const plain = { zone: "plan", centre: [0, 0], pitch: [PITCH, PITCH], quarters: 0 };
    const part = { ...this.scene.parts[0], ...plain, turned: [], corners: [], cells, art, box };
    const onTap = ([, down, across]) => {
      this.tapped = rows[down][across];
      return this.onTap(this.tapped);
    };
    const focused = this.node.contains(document.activeElement);
    const options = { label: this.label, onTap, coordinates: false };
    this.board = new Board({ ...this.scene, parts: [part] }, options);
    this.board.show({ plan: rows.map((row) => row.map((place) => sketch.at(place))) });
    this.node.style.setProperty("--aspect", this.board.aspect);
    fill(this.node, this.canvas, this.board.node);
    for (const [n, { node, name }] of this.board.spots.entries()) {
      const { letter } = cells[n];
      const words = GROUNDS[letter]?.[1] ?? labelName(this.scene, letter);
      node.setAttribute("aria-label", `${name}: ${words}`);
      if (focused && String(rows.flat()[n]) === String(this.tapped))
        node.focus({ preventScroll: true });
    }
  }

  /** Marks the square that a refusal names. */
  blame(refusal) {
    const named = refusal.match(/\b[a-z]\d+\b/g) ?? [];
    const spots = this.board.spots.filter(({ name }) => named.includes(name));
    this.board.mark(spots.map(({ cell }) => [cell, "mismatch"]));
  }
}
