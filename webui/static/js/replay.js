// One past game, step by step, with the computer's review of it.

import { get } from "./api.js";
import { Board } from "./board.js";
import { button, fill, html, icon, minutesAndSeconds } from "./dom.js";

const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "on", End: "last" };

export function replay(id, { game, steps, names, verdict, won, coached }) {
  const board = new Board(game.scene, { label: "The table at this step" });
  const caption = html("p.caption", { role: "status" });
  const position = html("code.small", { style: { "overflow-wrap": "anywhere" } });
  const rows = steps.map(({ at, text, ends_turn }, n) =>
    html(
      `li.${ends_turn ? "ends" : ""}`,
      {},
      button([html("time", {}, minutesAndSeconds(at)), text], () => show(steps, n)),
    ),
  );
  const list = html("ol.steps", { "aria-label": "Steps" }, rows);
  let line, index;

  /** `frames` are the game's own steps, or a better line from its review. */
  function show(frames, wanted) {
    [line, index] = [frames, Math.max(0, Math.min(wanted, frames.length - 1))];
    const [frame, own] = [line[index], line === steps];
    const ended = own && index === steps.length - 1;
    board.show(frame.layout, frame.quarter_turns);
    board.mark(ended ? won.map((cell) => [cell, "won"]) : []);
    const aside =
      !own && html("span.quiet", {}, index ? "Better: " : "Step on for a better line. ");
    fill(caption, aside, frame.text, ended && verdict && ` ${verdict}`);
    fill(position, frame.position);
    for (const [n, row] of rows.entries())
      row.firstChild.setAttribute("aria-current", own && n === index);
    if (own) list.scrollTop = rows[index].offsetTop - list.clientHeight / 2;
  }

  const moves = {
    first: ["Start", () => show(steps, 0)],
    back: ["Step back", () => show(line, index - 1)],
    on: ["Step on", () => show(line, index + 1)],
    last: ["End", () => show(steps, Infinity)],
    flip: ["Flip", () => board.flip(!board.flipped)],
  };
  document.onkeydown = (event) => {
    if (!board.node.isConnected || event.altKey || !(event.key in KEYS)) return;
    event.preventDefault();
    moves[KEYS[event.key]][1]();
  };

  const review = html(
    "div.stack",
    { role: "status" },
    button("Look for missed wins and losing turns", findMoments),
  );
  async function findMoments() {
    const offer = review.firstChild;
    fill(review, html("p.quiet", {}, "The computer is going through the game…"));
    const { moments, unreviewed } = await get(`records/${id}/review`).finally(() =>
      fill(review, offer),
    );
    const open = (frames) => {
      show(frames, 0);
      board.node.scrollIntoView({ block: "nearest" });
    };
    const found = moments.map(({ text, frames }) => button(text, () => open(frames)));
    const none = `No missed win or losing turn was found${unreviewed ? " after that" : ""}.`;
    fill(
      review,
      unreviewed > 0 &&
        html("p", {}, `Time ran out before turns 1 to ${unreviewed} were reviewed.`),
      found.length ? found : html("p", {}, none),
    );
  }

  show(steps, 0);
  const transport = Object.entries(moves).map(([name, [words, act]]) =>
    button(icon(name), act, "", { "aria-label": words, title: words }),
  );
  const exports = { txt: "Export as text", json: "Export as JSON" };
  return [
    html(
      "div",
      {},
      html(
        "h1",
        { style: { "overflow-wrap": "anywhere" } },
        names.join(names.length > 2 ? ", " : " v "),
      ),
      html(
        "p.quiet",
        {},
        `${game.title}. ${verdict || "Unfinished."}`,
        coached && " The coach was used.",
      ),
    ),
    html(
      "div.split.replay",
      {},
      board.node,
      html(
        "div.stack",
        {},
        html("div.transport", { "data-repeats": true }, transport),
        caption,
        html("div.card", {}, list),
        verdict && review,
        html(
          "div.row",
          {},
          Object.entries(exports).map(([form, words]) =>
            html("a.button", { href: `/api/records/${id}.${form}`, download: true }, words),
          ),
        ),
        html("details", {}, html("summary", {}, "This position as text"), position),
      ),
    ),
  ];
}
