// The game as this page last heard of it, and the sending of commands.

import { post } from "../api.js";

export const session = { game: null, view: null };

/** The new view comes back by the stream, as it does to every other page. */
export function send(command, details = {}, revision = session.view.revision) {
  return post("command", { command, revision, ...details });
}

export const choose = (subject, action) => send("choose", { subject, action }, null);

export const playerName = (player) => player.name || player.seat;
