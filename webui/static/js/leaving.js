// Asks before anything ends a game that is under way.

import { get } from "./api.js";
import { button, closeDialog, html, overlay } from "./dom.js";

/** Resolves with whether to go ahead. A dialog that is open stays so, under the question. */
export async function mayLeaveGame() {
  const { stage, can_undo } = await get("state");
  if (stage !== "playing" || !can_undo) return true;
  return new Promise((answer) => {
    const leave = () => (answer(true), closeDialog());
    overlay(
      "Leave the game that is on?",
      html("p", {}, "It is not finished. It will be kept in Games, where you can resume it."),
      html("div.row", {}, button("Leave the game", leave, "danger"), button("Keep playing", closeDialog, "primary")),
    ).addEventListener("close", () => answer(false));
  });
}
