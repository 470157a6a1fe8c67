// A question that comes before something is given up.

import { button, closeDialog, html, overlay } from "./dom.js";

/** Resolves with whether the answer was `yes`. A dialog that is open stays so, underneath. */
export const ask = (question, words, yes, no) =>
  new Promise((answer) => {
    const agree = () => node.close("yes");
    const answers = [button(yes, agree, "danger"), button(no, closeDialog, "primary")];
    const node = overlay(question, html("p", {}, words), html("div.row", {}, answers));
    node.addEventListener("close", () => answer(node.returnValue === "yes"));
  });
