// A plan while it is being drawn: a letter on each place, on paper that has no edge.

import { NO_CELL } from "../../pieces.js";

export const [POOL, REEF, HOLE] = ["p", "r", "."];

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);

/** The places in a box of left, top, right and bottom, as rows of `[x, y]`. */
export const placesIn = (box) =>
  range(box[1], box[3]).map((y) => range(box[0], box[2]).map((x) => [x, y]));

export class Sketch {
  constructor(text) {
    const rows = text.match(/[^/\s]+/g) ?? [];
    this.marks = rows
      .flatMap((row, y) => [...row].map((letter, x) => ({ x, y, letter })))
      .filter(({ letter }) => letter !== NO_CELL);
  }

  at(place) {
    const [x, y] = place;
    return this.marks.find((mark) => mark.x === x && mark.y === y)?.letter ?? NO_CELL;
  }

  put([x, y], letter) {
    this.marks = this.marks.filter((mark) => mark.x !== x || mark.y !== y);
    if (letter !== NO_CELL) this.marks.push({ x, y, letter });
  }

  /** Round all that is drawn, or round one letter. */
  box(only = null) {
    const marks = this.marks.filter(({ letter }) => !only || letter === only);
    const ends = (end) => ["x", "y"].map((axis) => end(...marks.map((mark) => mark[axis])));
    return marks.length ? [...ends(Math.min), ...ends(Math.max)] : [0, 0, 0, 0];
  }

  get text() {
    const rows = placesIn(this.box()).map((row) => row.map((place) => this.at(place)).join(""));
    return rows.join("/");
  }

  /** As in c3, or nothing for a place outside the plan. */
  nameOf(place) {
    const [x, y] = place;
    const [left, top, right, bottom] = this.box();
    const inside = x >= left && x <= right && y >= top && y <= bottom;
    return inside ? String.fromCharCode(97 + x - left) + (bottom - y + 1) : "";
  }

  /** Which of a piece's four letters faces the Pool from there. */
  facingThePool([x, y], letters) {
    const [left, top, right, bottom] = this.box(POOL);
    const beyond = [y - bottom, left - x, top - y, x - right];
    return letters[beyond.indexOf(Math.max(...beyond))];
  }

  /** Doubles the row and the column through the Pool's middle, or with -1 takes them out. */
  resize(by) {
    const [left, top, right, bottom] = this.box(POOL);
    for (const [axis, twice] of Object.entries({ x: left + right, y: top + bottom })) {
      const middle = Math.floor(twice / 2);
      this.marks = this.marks.flatMap((mark) => {
        const moved = { ...mark, [axis]: mark[axis] + by };
        if (mark[axis] !== middle) return mark[axis] < middle ? mark : moved;
        return by > 0 ? [mark, { ...moved, letter: mark.letter === POOL ? POOL : REEF }] : [];
      });
    }
  }
}
