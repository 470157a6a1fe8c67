// What a hand does to the pieces of the simulated table. Each function gives the new layout.

import { isTile, NO_CELL, pieceOf } from "./pieces.js";

export const lettersOn = (layout, [zone, row, col]) =>
  [...(layout[zone]?.[row]?.[col] ?? "")].filter((l) => l !== ".");

const partOf = (scene, [zone]) => scene.parts.find((part) => part.zone === zone);

export function withLetters(layout, [zone, row, col], letters) {
  const changed = structuredClone(layout);
  changed[zone][row][col] = [...letters].sort().join("") || ".";
  return changed;
}

/** The piece that a hand would pick up: one that stands on a tile, before the tile. */
export function topLetter(scene, layout, cell) {
  const letters = lettersOn(layout, cell);
  return (
    letters.find((letter) => !isTile(pieceOf(scene, letter), partOf(scene, cell))) ?? letters[0]
  );
}

export function without(layout, cell, letter) {
  const letters = lettersOn(layout, cell);
  return withLetters(
    layout,
    cell,
    letters.filter((_, n) => n !== letters.indexOf(letter)),
  );
}

const adding = (layout, cell, letter) =>
  withLetters(layout, cell, [...lettersOn(layout, cell), letter]);

export function pivoted(scene, layout, cell, letter, quarters) {
  const { letters } = pieceOf(scene, letter);
  return adding(
    without(layout, cell, letter),
    cell,
    letters[(letters.indexOf(letter) + quarters) & 3],
  );
}

/** Two tiles change places. A piece in the way is shoved on along `way`, and falls off its zone. */
export function moved(scene, layout, letter, from, to, way) {
  const part = partOf(scene, to);
  const tile = (one) => isTile(pieceOf(scene, one), part);
  const there = lettersOn(layout, to);
  let after = from ? without(layout, from, letter) : layout;
  if (tile(letter) && there.some(tile)) {
    const other = there.find(tile);
    after = without(after, to, other);
    if (from) after = adding(after, from, other);
  } else if (there.length >= part.holds) {
    const beyond = [to[0], to[1] + way[1], to[2] + way[0]];
    const stays = (after[to[0]][beyond[1]]?.[beyond[2]] ?? NO_CELL) !== NO_CELL;
    after = stays ? moved(scene, after, there[0], to, beyond, way) : without(after, to, there[0]);
  }
  return adding(after, to, letter);
}
