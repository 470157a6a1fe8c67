// Asks before anything ends a game that is under way.

import { get } from "./api.js";
import { ask } from "./asking.js";

/** Resolves with whether to go ahead. */
export async function mayLeaveGame() {
  const { stage, can_undo } = await get("state");
  if (stage !== "playing" || !can_undo) return true;
  const words = "It is not finished. It will be kept in Games, where you can resume it.";
  return ask("Leave the game that is on?", words, "Leave the game", "Keep playing");
}
