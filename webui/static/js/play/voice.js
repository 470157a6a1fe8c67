// Speaks the referee's rulings and guidance, if this browser has been asked to.

import { preference } from "../dom.js";

export const voice = preference("voice", false);
export const canSpeak = "speechSynthesis" in window;

const UNSPOKEN = ["turn", "start"]; // the next words make these plain
const URGENT = ["mismatch", "ask", "result"];

let heard = null;
let guided = "";

export function say(text) {
  if (!canSpeak || !voice.get()) return;
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = "en";
  // Some voices are a web service, and the game should not leave the house.
  const own = speechSynthesis
    .getVoices()
    .find((one) => one.localService && one.lang.startsWith("en"));
  if (own) utterance.voice = own;
  speechSynthesis.speak(utterance);
}

/** @param {View} view */
export function announce(view) {
  const latest = view.said.at(-1)?.number ?? 0;
  const fresh = view.said.filter(
    ({ number, kind }) => number > (heard ?? latest) && !UNSPOKEN.includes(kind),
  );
  if (canSpeak && voice.get() && fresh.some(({ kind }) => URGENT.includes(kind)))
    speechSynthesis.cancel();
  for (const { text } of fresh) say(text);
  if (heard !== null && view.guidance && view.guidance !== guided) say(view.guidance);
  [heard, guided] = [latest, view.guidance];
}
