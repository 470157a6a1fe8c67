// A button for each piece that a scene has, each way that it can face, and one for no piece.

import { labelName, pieceIcon } from "./board.js";
import { button, capital, html } from "./dom.js";

/** `pick(letter)` gets "." for no piece. With `current`, that button stays pressed. */
export function palette(scene, pick, current) {
  const letters = [...scene.pieces.map((piece) => piece.letters).join(""), "."];
  const buttons = letters.map((letter) => {
    const name = capital(labelName(scene, letter));
    const pressed = current === undefined ? null : letter === current;
    const face = letter === "." ? name : pieceIcon(scene, letter);
    return button(face, () => pick(letter), "", {
      "aria-label": name,
      title: name,
      "aria-pressed": pressed,
    });
  });
  return html("div.palette", { role: "group", "aria-label": "Pieces" }, buttons);
}
