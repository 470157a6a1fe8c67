// The steps of teaching a table, from the photos to the test reading.

import { post } from "../api.js";
import { Board } from "../board.js";
import { button, capital, html, redraw, simulated } from "../dom.js";
import { fileButton } from "../forms.js";
import { lettersOn, without } from "../handling.js";
import { mayLeaveGame } from "../leaving.js";
import { palette } from "../palette.js";
import { livePicture } from "../picture.js";
import { judgePhoto } from "../play/judge.js";
import { gridEditor } from "./grid.js";

const SEEN = {
  ok: ["banner", "The camera is sure of every square."],
  unsure: ["banner.warn", "The camera is not sure of the marked squares. More light often helps."],
  covered: ["banner.warn", "Something is in the way."],
  lost: ["banner.bad", "The camera cannot find all of the table."],
};

const WHICH_WAY = ["banner.warn", "The camera cannot tell which way round the board lies. "];

const heading = (title, words) =>
  html("div", {}, html("h1", {}, title), html("p.quiet", {}, words));

const onward = (setup, { step }, ...buttons) =>
  html(
    "div.onward",
    {},
    button("Back", () => setup.act("back", { step })),
    buttons,
  );

const nextButton = (setup, { step }, words) =>
  button(words, () => setup.act("next", { step }), "primary");

function arrangementWords(layout) {
  const lidded = Object.keys(layout).filter((zone) => !layout[zone]);
  const bare = Object.values(layout)
    .flat(2)
    .every((label) => !label || ".#".includes(label));
  const words = bare
    ? "Take every piece off the board."
    : "Copy this picture exactly, with each piece facing as it does here.";
  return (
    words + lidded.map((zone) => ` Close the ${capital(zone)}, and leave it in view.`).join("")
  );
}

function shutterWords({ taken, moving, blind }) {
  if (blind) return "The camera gives no picture.";
  if (taken) return "Photo taken. If you move anything, it is taken again.";
  return moving ? "Waiting for hands to leave…" : "Waiting for you to lay it out.";
}

export function photos(setup, status, game) {
  const take = (file) => setup.act("photo", file);
  const upload = (words) =>
    status.taken
      ? [fileButton("Another", "image/*", take), nextButton(setup, status, "Keep my photo")]
      : fileButton(words, "image/*", take, "primary");
  if (status.way === "one_photo") {
    const tips = [
      "Hold the phone above the table, with all of it in view and no hands.",
      "Every kind of piece must show, so open any lid.",
      "A position with the pieces spread about teaches best.",
    ];
    const card = html(
      "ul.card.stack",
      {},
      tips.map((tip) => html("li", {}, tip)),
    );
    return {
      nodes: [
        heading("Photograph the table", "Any game in progress will do."),
        card,
        onward(setup, status, upload("Take or choose a photo")),
      ],
    };
  }
  const layout = game.arrangements[status.photo];
  const board = new Board(game.scene, { label: "The arrangement to lay out" });
  board.show(layout);
  const title = heading(
    `Photo ${status.photo + 1} of ${game.arrangements.length}`,
    arrangementWords(layout),
  );
  if (status.way === "photos") {
    const tip = html(
      "p.card",
      {},
      "Take each photo from about the same place, with the whole table in view.",
    );
    return {
      nodes: [
        title,
        html("div.split.lesson", {}, board.node, tip),
        onward(setup, status, upload("Take or choose the photo")),
      ],
    };
  }
  const [shutter, next] = [
    html("p.shutter", { role: "status" }),
    nextButton(setup, status, "It matches: next"),
  ];
  const camera = html(
    "div.card.stack",
    {},
    shutter,
    html(
      "div.row",
      {},
      simulated &&
        button("Lay out the simulated table", () => post("simulator/lay", { layout }), "slim"),
      button("Take it now", () => setup.act("snap"), "slim.plain"),
    ),
    livePicture("setup/cameras/0.jpg", "The camera's picture"),
  );
  function update(now) {
    redraw(shutter, shutterWords(now), () => shutterWords(now));
    shutter.classList.toggle("taken", now.taken);
    next.disabled = !now.taken;
  }
  return {
    nodes: [
      title,
      html("div.split.lesson", {}, board.node, camera),
      setup.notes,
      onward(setup, status, next),
    ],
    update,
  };
}

export function working(setup, { stage, step }) {
  const [bar, doing] = [
    html("progress", { max: 1, "aria-label": "Progress" }),
    html("p.quiet", { role: "status" }),
  ];
  const title = stage === "teaching" ? "Learning your table" : "Finding the grid";
  function update(now) {
    if (stage === "teaching") bar.value = now.done;
    redraw(doing, now.doing, () => `${capital(now.doing)}…`);
  }
  const cancel = html(
    "div.onward",
    {},
    button("Cancel", () => setup.act("back", { step })),
  );
  return { nodes: [html("h1", {}, title), html("div.card.stack", {}, bar, doing), cancel], update };
}

export function grid(setup, status, game) {
  const next = nextButton(
    setup,
    status,
    status.way === "one_photo" ? "It fits: next" : "It fits: learn the table",
  );
  const placed = (corners) => setup.act("place", { corners });
  const editor = gridEditor(
    game.scene,
    game.arrangements.at(-1),
    `/api/setup/photo.jpg?${status.step}`,
    status,
    placed,
  );
  const update = (now) =>
    (next.disabled = Object.keys(now.corners).length < game.scene.parts.length);
  return {
    nodes: [html("h1", {}, "Check the grid"), editor, setup.notes, onward(setup, status, next)],
    update,
  };
}

export function pieces(setup, status, { scene }) {
  const chooser = html("div");
  let layout;
  let letter = scene.pieces[0].letters[0];

  /** Where a cell holds several pieces, a tap adds this one, or takes it off again. */
  function name(cell) {
    const [{ holds }, there] = [board.spot(cell).part, lettersOn(layout, cell)];
    let label = letter;
    if (holds > 1 && letter !== "." && named.includes(String(cell))) {
      const letters =
        there.length < holds ? [...there, letter] : lettersOn(without(layout, cell, letter), cell);
      label = letters.join("") || ".";
    }
    return setup.act("label", { cell, label });
  }

  function pick(picked) {
    letter = picked;
    redraw(chooser, letter, () => palette(scene, pick, letter));
  }

  const backdrop = (zone) => `/api/setup/zones/${zone}.jpg?${status.step}`;
  const board = new Board(scene, {
    label: "Your photo, with what is taken to stand on it",
    onTap: name,
    backdrop,
  });
  let named = [];
  function update(now) {
    [layout, named] = [now.layout, now.named.map(String)];
    board.show(layout);
    board.mark(now.named.map((cell) => [cell, "movable"]));
  }
  pick(letter);
  const words =
    "Choose a piece, and tap one like it in the photo. The rest are guessed, and shown small. Correct any that are wrong.";
  const body = html("div.split.naming", {}, board.node, chooser);
  return {
    nodes: [
      heading("Name the pieces", words),
      body,
      setup.notes,
      onward(setup, status, nextButton(setup, status, "All correct: learn the table")),
    ],
    update,
  };
}

const IF_IN_DOUBT = "If it reads badly, mend what is named below and teach it again.";

export function test(setup, status, { scene }) {
  const finish = () => post("setup/close").then(() => location.assign("/"));
  const judge = (file) => judgePhoto(file, () => post("setup/close"));
  const buttons = html(
    "div.onward",
    {},
    button("Strip and buttons", () => setup.act("close")),
    button("Play", finish, "primary"),
  );
  const title = (words) =>
    status.warnings.length
      ? heading("Your table is taught, with doubts", `${words} ${IF_IN_DOUBT}`)
      : heading("Your table is ready", words);
  if (status.waiting) {
    const words = "The game that is on does not fit it, so it is used from the next game.";
    async function useNow() {
      if (!(await mayLeaveGame())) return;
      await post("tables/use", { name: status.waiting });
      location.reload();
    }
    const now = html("div.row", {}, button("Use it now", useNow));
    return { nodes: [title(words), setup.notes, now, buttons] };
  }
  if (status.way !== "camera") {
    const words =
      "From now on, a photo of this table says how the game stands. That is also in the play page's menu.";
    return {
      nodes: [
        title(words),
        setup.notes,
        html("div.row", {}, fileButton("Judge a photo", "image/*", judge)),
        buttons,
      ],
    };
  }
  const [board, verdict] = [
    new Board(scene, { label: "What the camera reads" }),
    html("div", { role: "status" }),
  ];
  function update({ seen = "lost", layout, doubts = [], needs_north }) {
    if (layout) board.show(layout);
    board.mark(doubts.map((cell) => [cell, "doubt"]));
    const [kind, words] = needs_north ? WHICH_WAY : SEEN[seen];
    const link = needs_north && html("a", { href: "#north" }, "Show it");
    redraw(verdict, words, () => html(`p.${kind}`, {}, words, link));
  }
  const camera = html(
    "div.stack",
    {},
    verdict,
    livePicture("camera.jpg", "The table, as the camera sees it"),
  );
  const words =
    "This is what the camera reads now. Move a piece, watch it follow, and put it back. Nothing is recorded yet.";
  return {
    nodes: [title(words), html("div.split.lesson", {}, board.node, camera), setup.notes, buttons],
    update,
  };
}
