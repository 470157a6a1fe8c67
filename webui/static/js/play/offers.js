// What a tap on the board does, and the buttons under it.

import { sameCell } from "../board.js";
import { button, html, icon, paired, toast } from "../dom.js";
import { choose, send, session } from "./session.js";

const FEW = 5; // buttons that fit under the board on a phone
const OPEN_GROUND = 9; // a subject with this many cells is a stretch of the board, not a piece
const REACHES = ["target", "pushed", "lost"];

/** @param {View} view */
const chosen = (view) => view.subjects.find((subject) => subject.name === view.chosen);
const legal = (subject) => subject.offers.filter((offer) => !offer.refusal);
const lights = (marks, cell, meanings) =>
  marks.some(([at, meaning]) => sameCell(at, cell) && meanings.includes(meaning));

/** With a camera, a move belongs on the table. The first tap only shows it. */
function showsFirst(view, offer) {
  const watched = view.stage === "playing" && !["off", "lost"].includes(view.camera);
  return watched && Boolean(offer.marks.length || offer.spin);
}

function take(subject, offer) {
  const { view } = session;
  if (offer.refusal) return toast(offer.refusal);
  if (showsFirst(view, offer) && view.previewed !== offer.action) {
    return choose(subject.name, offer.action);
  }
  return send("play", { action: offer.action });
}

/** The pairs of a subject and an offer that reach this cell, among what is lit just now. */
function waysTo(view, cell, holdsAnother) {
  const current = chosen(view);
  const invited = !holdsAnother && lights(view.marks, cell, ["target"]);
  const subjects = current ? [current] : invited ? view.subjects : [];
  // A tap on another of one's own pieces chooses it, even if the chosen one could push it.
  const reaches = (offer) => lights(offer.marks, cell, holdsAnother ? ["target"] : REACHES);
  return subjects.flatMap((subject) =>
    legal(subject)
      .filter(reaches)
      .map((offer) => [subject, offer]),
  );
}

export function tap(cell) {
  const { view } = session;
  if (!paired) return toast("Pair this browser to play.");
  const current = chosen(view);
  const owners = view.subjects.filter(({ cells }) => cells.some((at) => sameCell(at, cell)));
  if (view.stage === "set_up" && owners[0]?.offers.length === 1)
    return take(owners[0], owners[0].offers[0]);
  const ways = waysTo(
    view,
    cell,
    owners.some((one) => one !== current && one.cells.length === 1),
  );
  if (ways.length === 1) return take(...ways[0]);
  if (ways.length) {
    // Several moves end here. Each tap shows the next, and its button plays it.
    const shown = ways.findIndex(([, offer]) => offer.action === view.previewed);
    const [subject, offer] = ways[(shown + 1) % ways.length];
    return choose(subject.name, offer.action);
  }
  // With a piece chosen, a tap on open ground lets it go.
  const next = owners
    .slice(owners.indexOf(current) + 1)
    .find((one) => !current || one.cells.length < OPEN_GROUND);
  if (next || current) return choose(next?.name);
}

/** The referee's marks or, where it has none, the pieces that can be chosen. @param {View} view */
export function marksToShow(view) {
  if (view.marks.length || view.stage !== "playing" || view.chosen) return view.marks;
  return view.subjects
    .filter(({ cells }) => cells.length === 1)
    .map(({ cells }) => [cells[0], "movable"]);
}

function offerButton(view, subject, offer) {
  const shown = view.previewed === offer.action;
  const records = shown && showsFirst(view, offer);
  const words = [
    offer.spin ? icon(offer.spin > 0 ? "right" : "left") : null,
    records && "Record: ",
    offer.label,
  ];
  const kind = offer.refusal ? "refused" : shown ? "primary" : "";
  const size = subject.offers.length > FEW ? "slim" : "";
  return button(words, () => take(subject, offer), `${kind}.${size}`, {
    "data-action": offer.action,
  });
}

/** @param {View} view */
export function offerButtons(view) {
  const current = chosen(view);
  const offersOf = (subject) => subject.offers.map((offer) => offerButton(view, subject, offer));
  if (current?.cells.length && view.stage === "playing") {
    const dismiss = button(icon("close"), () => choose(), "dismiss", {
      "aria-label": "Choose nothing",
    });
    return [offersOf(current), view.subjects.length > 1 && dismiss];
  }
  const placed = view.subjects.filter((subject) => subject.cells.length);
  const named = placed.filter(({ cells }) => placed.length <= FEW || cells.length > 1);
  const purpose =
    view.stage === "playing" ? "a piece to see its moves" : "a place to fill or empty it";
  const brief = (label) => label.split(" (")[0];
  return [
    named.length < placed.length && html("p.quiet", {}, `Tap ${purpose}.`),
    view.subjects.filter((subject) => !subject.cells.length).map(offersOf),
    named.map(({ label, name }) =>
      button(brief(label), () => choose(name), "", { "data-subject": name }),
    ),
  ];
}
