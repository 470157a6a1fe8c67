// The panel that works the simulated table: its pieces, its buttons, its light and its plugs.

import { get, pause, post, repeat } from "./api.js";
import { Board, pieceIcon, sameCell } from "./board.js";
import {
  button,
  byId,
  capital,
  closeDialog,
  dialog,
  fill,
  html,
  icon,
  redraw,
  svg,
} from "./dom.js";
import { choice, tick } from "./forms.js";
import { lettersOn, moved, pivoted, topLetter, without } from "./handling.js";
import { palette } from "./palette.js";
import { lyingAs, pieceOf } from "./pieces.js";
import { showFaults, unhide } from "./play/faults.js";
import { session } from "./play/session.js";
import { oneAtATime } from "./queue.js";

const POLL_MILLISECONDS = 200; // the strip's shortest flash
const HOLD_MILLISECONDS = 700;
const LETTING_GO_MILLISECONDS = 200; // for the scripted players to take their own hand away

const slim = (label, act, attributes) => button(label, act, "slim", attributes);

export function simulatorPanel(panel) {
  const [players, stage, held, parts, room, plugs] = Array.from({ length: 6 }, () =>
    html("div.row"),
  );
  const [strip, keys] = [
    html("div.strip", { role: "img", "aria-label": "The light strip" }),
    html("div.keys"),
  ];
  let game, board, status, selected, dragged;

  const inTurn = oneAtATime(show);
  const act = (name, body) => inTurn(() => post(`simulator/${name}`, body));

  function lay(layout, cell = null) {
    selected = cell;
    return act("lay", { layout });
  }

  function move(from, to) {
    const [a, b] = [from, to].map((cell) => board.spot(cell));
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const way = Math.abs(dx) > Math.abs(dy) ? [Math.sign(dx), 0] : [0, Math.sign(dy)];
    return lay(
      moved(game.scene, status.layout, topLetter(game.scene, status.layout, from), from, to, way),
    );
  }

  function tap(cell) {
    if (dragged || !status.layout[cell[0]]) return;
    const holding = selected && lettersOn(status.layout, selected).length;
    if (holding && !sameCell(selected, cell)) return move(selected, cell);
    selected = sameCell(selected, cell) ? null : cell;
    return act("pause", { paused: true });
  }

  function drag(event) {
    const cellAt = ({ clientX, clientY }) =>
      board.spots.find((spot) => spot.node === document.elementFromPoint(clientX, clientY))?.cell;
    const from = cellAt(event);
    const letter = from && topLetter(game.scene, status.layout, from);
    dragged = false;
    if (!letter) return;
    const ghost = svg("g.ghost", {}, pieceIcon(game.scene, letter).firstChild);
    const stop = new AbortController();
    const on = (name, handle) => addEventListener(name, handle, { signal: stop.signal });
    const end = () => {
      stop.abort();
      ghost.remove();
      setTimeout(() => (dragged = false));
    };
    on("pointermove", (now) => {
      dragged ||= !sameCell(cellAt(now), from);
      const { x, y } = new DOMPoint(now.clientX, now.clientY).matrixTransform(
        board.node.getScreenCTM().inverse(),
      );
      ghost.setAttribute("transform", `translate(${x} ${y})`);
      if (dragged) board.node.append(ghost);
    });
    // A phone ignores `touch-action` on the shapes inside a drawing, and would scroll instead.
    addEventListener("touchmove", (now) => now.preventDefault(), {
      signal: stop.signal,
      passive: false,
    });
    on("pointercancel", end);
    on("pointerup", (now) => {
      const to = cellAt(now);
      end();
      if (!dragged || sameCell(to, from)) return;
      return to && status.layout[to[0]]
        ? move(from, to)
        : lay(without(status.layout, from, letter));
    });
  }

  function heldButtons() {
    if (!selected) return html("span.quiet", {}, "Drag a piece, or tap one to turn it.");
    const [{ scene }, cell] = [game, selected];
    const letter = topLetter(scene, status.layout, cell);
    const pivot = (quarters) => () =>
      lay(pivoted(scene, status.layout, cell, letter, quarters), cell);
    const add = (one) => {
      closeDialog();
      if (one !== ".") lay(moved(scene, status.layout, one, null, cell, [0, 1]));
    };
    return [
      letter &&
        pieceOf(scene, letter).letters.length > 1 && [
          slim(icon("left"), pivot(-1), { "aria-label": "Turn the piece left" }),
          slim(icon("right"), pivot(1), { "aria-label": "Turn the piece right" }),
        ],
      letter && slim("Take off", () => lay(without(status.layout, cell, letter))),
      slim("Put on…", () => dialog("Put a piece on", palette(scene, add))),
    ];
  }

  /** A long press on the page is a hold on the box. So is a click with Shift. */
  function key({ button: name, name: words, meaning }) {
    let downAt = Infinity;
    const press = ({ shiftKey, timeStamp }) => {
      const held = shiftKey || timeStamp - downAt > HOLD_MILLISECONDS;
      downAt = Infinity;
      return act("press", { button: name, held });
    };
    return slim(words, press, {
      title: meaning,
      onpointerdown: (event) => (downAt = event.timeStamp),
    });
  }

  function build() {
    [game, selected] = [session.game, null];
    board = new Board(game.scene, { label: "The simulated table", onTap: tap, coordinates: false });
    board.node.addEventListener("pointerdown", drag);
    const zone = (mount) =>
      capital(game.scene.parts.find((part) => part.mount === mount)?.zone ?? "");
    const turn = (side, quarters, words) =>
      slim([icon(side), zone("turntable")], () => act("turn", { quarters }), {
        "aria-label": `Turn the ${zone("turntable")} ${words}`,
      });
    fill(stage, board.node);
    const chord = slim("Hold Undo and End turn, to pair", () => act("chord"), { class: "chord" });
    fill(keys, game.buttons.map(key), chord);
    fill(
      parts,
      zone("turntable") && [turn("left", -1, "anticlockwise"), turn("right", 1, "clockwise")],
      zone("loose") && slim(`Shake the ${zone("loose")}`, () => act("shake")),
      slim("Match the game", () => lay(session.view.layout)),
    );
  }

  async function reach() {
    const reaching = !status.reaching;
    await act("pause", { paused: true });
    await pause(LETTING_GO_MILLISECONDS);
    await act("reach", { reaching });
  }

  async function plug(device, plugged) {
    await act("plug", { device, plugged });
    if (plugged) return;
    unhide(device); // the box tries a failed device only every few seconds
    showFaults(byId("faults"), session.view.health);
  }

  function show(next) {
    if (session.game !== game) build();
    const fits = game.scene.parts.every((part) => {
      const rows = next.layout[part.zone];
      return rows === null || (rows && lyingAs(part, rows));
    });
    if (!fits) return; // the table is being changed for another game's
    status = next;
    const { paused, layout, pixels, light, lights, reaching, plugged } = status;
    panel.hidden = false;
    board.show(layout, status.quarter_turns);
    if (!board.spot(selected)) selected = null; // its tray has been turned
    board.mark(selected ? [[selected, "chosen"]] : []);
    redraw(held, [selected, selected && lettersOn(layout, selected)], heldButtons);
    redraw(strip, pixels, () => pixels.map((background) => html("i", { style: { background } })));
    redraw(players, paused, () => [
      html("h2", {}, "Simulated table"),
      button(
        paused ? "Let them play" : "Pause",
        () => act("pause", { paused: !paused }),
        paused ? "slim.primary" : "slim",
      ),
    ]);
    redraw(room, [light, reaching], () => {
      const onchange = () => act("light", { light: lamp.read() });
      const lamp = choice(
        lights.map((name) => [name, `Light: ${name}`]),
        light,
        { "aria-label": "Light", onchange },
      );
      return [
        lamp,
        slim("Knock", () => act("knock"), { "aria-label": "Knock the camera" }),
        slim("Reach in", reach, { "aria-pressed": reaching }),
      ];
    });
    redraw(plugs, Object.keys(plugged), () =>
      Object.entries(plugged).map(([device, on]) =>
        tick(capital(device), on, (now) => plug(device, now)),
      ),
    );
  }

  players.classList.add("spread");
  held.classList.add("held");
  fill(
    panel,
    players,
    stage,
    held,
    parts,
    html("h3", {}, "The box (a long press is a hold)"),
    strip,
    keys,
    plugs,
    room,
  );
  repeat(POLL_MILLISECONDS, () => session.game && inTurn(() => get("simulator")));
}
