// Device faults. One may last for good, as on a laptop with no pins, so each can be put away.

import { button, html, preference, redraw } from "../dom.js";

/** By its words, whether each fault has been put away. That is forgotten when the fault ends. */
const hidden = new Map();

export function showFaults(node, faults) {
  const now = new Set(Object.values(faults));
  for (const [fault, choice] of hidden) {
    if (!now.has(fault)) (choice.set(false), hidden.delete(fault));
  }
  for (const fault of now) {
    if (!hidden.has(fault)) hidden.set(fault, preference(`hide ${fault}`));
  }
  const hide = (fault) => () => (hidden.get(fault).set(true), showFaults(node, faults));
  const shown = [...now].filter((fault) => !hidden.get(fault).get());
  redraw(node, [shown, [...now]], () =>
    shown.map((fault) => html("p.banner.warn", {}, fault, button("Hide", hide(fault), "slim"))),
  );
}
