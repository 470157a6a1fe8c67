// The game as this page last heard of it, and the sending of commands.

import { post } from "../api.js";

/** @type {{game: Game, view: View, receive: (view: View) => void}} The page sets all three. */
export const session = { game: null, view: null, receive: null };

let lastSent = null;

export async function send(command, details = {}, revision = session.view.revision) {
  const [body, before] = [{ command, revision, ...details }, session.view];
  // The box would refuse the second of a double tap. This spares the player its refusal.
  if (revision !== null && JSON.stringify(body) === lastSent) return;
  lastSent = JSON.stringify(body);
  try {
    const view = await post("command", body);
    if (session.view === before) session.receive(view); // the stream has not brought it yet
  } finally {
    lastSent = null;
  }
}

export const choose = (subject, action) => send("choose", { subject, action }, null);

export const playerName = (player) => player.name || player.seat;
