// Shows what an uploaded photo says, and can start a game from it.

import { get, post } from "../api.js";
import { Board } from "../board.js";
import { dialog, html } from "../dom.js";
import { form } from "../forms.js";
import { turnFields } from "./overrule.js";

/** `leaving` is awaited before the play page is opened. */
export async function judgePhoto(file, leaving = () => {}) {
  const { game, layout, doubts, text } = await post("judge", file);
  const board = new Board(game.scene, { label: "What the photo shows" });
  const turn = turnFields(
    game,
    game.seats.map((seat) => seat.name),
  );
  board.node.classList.add("inset");
  board.show(layout);
  board.mark(doubts.map((cell) => [cell, "doubt"]));

  async function start() {
    const { revision } = await get("state");
    await post("judge/start", { ...turn.read(), revision });
    await leaving();
    location.assign("/");
  }

  const verdict = text && html("p.banner", {}, html("b", {}, text));
  dialog("What the photo says", verdict, form("Start a game from here", start, board.node, turn));
}
