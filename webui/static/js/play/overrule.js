// The players' last word: the board is right as it stands, or one square is not what it seems.

import { Board, labelName } from "../board.js";
import { button, capital, closeDialog, dialog, fill, html } from "../dom.js";
import { choice, field, form } from "../forms.js";
import { palette } from "../palette.js";
import { playerName, send, session } from "./session.js";

/** The layout as the camera has it, which may not be the game's. */
function seenLayout() {
  const layout = structuredClone(session.view.layout);
  session.game.cells.forEach(([zone, row, col], index) => {
    if (layout[zone]) layout[zone][row][col] = session.view.table[index];
  });
  return layout;
}

function seenBoard(onTap) {
  const { scene, cells } = session.game;
  const board = new Board(scene, { label: "The table", zones: cells.map(([zone]) => zone), onTap });
  board.node.classList.add("inset");
  board.show(seenLayout());
  board.mark((session.view.trouble?.cells ?? []).map((cell) => [cell, "mismatch"]));
  return board;
}

/** Whose turn it is, and how far into it. `read()` gives null where the referee is to decide. */
export function turnFields(game, players, open = false) {
  const unsaid = open ? [[null, "As the referee thinks"]] : [];
  const seat = choice([...unsaid, ...players.map((name, n) => [n, name])], open ? null : 0);
  const left = choice([...unsaid, ...[3, 2, 1].map((n) => [n, String(n)])], open ? null : 3);
  const node = html(
    "div.fields",
    {},
    field("Whose turn", seat),
    game.counts_actions && field("Actions left", left),
  );
  node.read = () => ({ seat: seat.read(), actions_left: left.read() });
  return node;
}

export function acceptBoard() {
  const { revision, players } = session.view;
  const turn = turnFields(session.game, players.map(playerName), true);
  const accept = () => send("accept", turn.read(), revision).then(closeDialog);
  dialog("The board is right", form("Play on from here", accept, seenBoard().node, turn));
}

export function correctSquare() {
  const { scene, cells } = session.game;
  const below = html("div.stack", {}, html("p", {}, "Tap the square that is wrong."));
  const board = seenBoard((cell) => {
    const { name, part } = board.spot(cell);
    if (!cells.some((watched) => String(watched) === String(cell))) return;
    const correct = (label) => send("correct", { cell, label }).then(closeDialog);
    const question = html("p", {}, `What really stands on ${name}?`);
    board.mark([[cell, "chosen"]]);
    if (part.holds === 1) return fill(below, question, palette(scene, correct));
    let label = "";
    const save = button("Nothing", () => correct(label || "."), "primary");
    const add = (letter) => {
      label = letter === "." ? "" : (label + letter).slice(-part.holds);
      fill(save, label ? capital(labelName(scene, label)) : "Nothing");
    };
    fill(below, question, palette(scene, add), save);
  });
  dialog("Correct a square", board.node, below);
}
