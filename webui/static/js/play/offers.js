// What a tap on the board does, and the buttons under it.

import { sameCell } from "../board.js";
import { button, html, icon, paired, toast } from "../dom.js";
import { choose, send, session } from "./session.js";

const FEW_SUBJECTS = 5; // up to this many get a button each, besides their places on the board
const REACHES = ["target", "pushed", "lost"];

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

export function tap(cell) {
  const { view } = session;
  if (!paired) return toast("Pair this browser to play.");
  const current = chosen(view);
  const owners = view.subjects.filter(({ cells }) => cells.some((at) => sameCell(at, cell)));
  const piece = owners.find((subject) => subject !== current && subject.cells.length === 1);
  const among = current ? [current] : lights(view.marks, cell, ["target"]) && !piece ? view.subjects : [];
  const ways = among.flatMap((subject) =>
    legal(subject)
      .filter((offer) => lights(offer.marks, cell, piece ? ["target"] : REACHES))
      .map((offer) => [subject, offer]),
  );
  if (view.stage === "set_up" && owners[0]?.offers.length === 1) return take(owners[0], owners[0].offers[0]);
  if (ways.length === 1) return take(...ways[0]);
  if (ways.length) {
    // Several moves end here. Each tap shows the next, and its button plays it.
    const shown = ways.findIndex(([, offer]) => offer.action === view.previewed);
    const [subject, offer] = ways[(shown + 1) % ways.length];
    return choose(subject.name, offer.action);
  }
  const next = owners[owners.indexOf(current) + 1];
  if (next || current) return choose(next?.name);
}

function offerButton(view, subject, offer) {
  const shown = view.previewed === offer.action;
  const records = shown && showsFirst(view, offer);
  const words = [offer.spin ? icon(offer.spin > 0 ? "right" : "left") : null, records && "Record: ", offer.label];
  const kind = offer.refusal ? "refused" : shown ? "offer.primary" : "offer";
  return button(words, () => take(subject, offer), kind, { "data-action": offer.action });
}

export function offerButtons(view) {
  const current = chosen(view);
  const placeless = view.subjects.filter((subject) => !subject.cells.length);
  const offersOf = (subject) => subject.offers.map((offer) => offerButton(view, subject, offer));
  if (current?.cells.length && view.stage === "playing") {
    const dismiss = button(icon("close"), () => choose(), "dismiss", { "aria-label": "Choose nothing" });
    return [offersOf(current), view.subjects.length > 1 && dismiss];
  }
  const placed = view.subjects.filter((subject) => subject.cells.length);
  const named = placed.filter(({ cells }) => placed.length <= FEW_SUBJECTS || cells.length > 1);
  if (current?.cells.length && !placeless.length) return offersOf(current);
  return [
    named.length < placed.length && html("p.quiet", {}, "Tap a piece to see what it can do."),
    placeless.map(offersOf),
    named.map(({ label, name }) => button(label, () => choose(name), "", { "data-subject": name })),
  ];
}
