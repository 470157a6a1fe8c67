// The strip's layout, its mapping, and the test of the strip and the buttons.

import { get, post, repeat } from "../api.js";
import { ask } from "../asking.js";
import { button, capital, html, redraw, simulated } from "../dom.js";
import { choice, field, tick } from "../forms.js";
import { oneAtATime } from "../queue.js";

const LAYOUTS = [
  ["ring", "Round it"],
  ["grid", "Under it"],
  ["bar", "Beside it"],
];
const CORNERS = ["top-left", "top-right", "bottom-right", "bottom-left"].map((name) => [
  name,
  capital(name.replace("-", " ")),
]);
const WALKING = {
  left: "Back 5",
  previous: "Back",
  next: "On",
  right: "On 5",
  swim: "Mark",
  undo: "Unmark",
};

export async function wiring(game) {
  const [tasks, lamps, words] = [
    html("div.row"),
    html("div"),
    html("div.notes", { role: "status" }),
  ];
  const inTurn = oneAtATime(show);
  const act = (step, body) => inTurn(() => post(`wiring/${step}`, body));
  let status = await get("wiring");

  const { strip } = status;
  const controls = {
    enabled: tick("There is a strip", strip.enabled),
    pixels: html("input", { type: "number", min: 6, value: strip.pixels }),
    layout: choice(LAYOUTS, strip.layout),
    corner: choice(CORNERS, strip.corner),
    clockwise: choice(
      [
        [true, "Clockwise"],
        [false, "Anticlockwise"],
      ],
      strip.clockwise,
    ),
    brightness: html("input", {
      type: "range",
      min: 0.1,
      max: 1,
      step: 0.05,
      value: strip.brightness,
    }),
  };
  const read = ([key, control]) => [key, control.read?.() ?? Number(control.value)];
  const settings = html(
    "div.fields.two",
    { onchange: change },
    controls.enabled,
    field("Brightness", controls.brightness),
    field("Place by the board", controls.layout),
    field("Pixels", controls.pixels),
    field("It starts at the", controls.corner),
    field("It runs", controls.clockwise),
  );

  async function change({ target }) {
    const placing = target !== controls.brightness && !controls.enabled.contains(target);
    const words = "The strip was mapped as it lay before. After this change, map it again.";
    if (status.mapped && placing && !(await ask("Discard the mapping?", words, "Discard", "Keep")))
      return card.replaceWith(await wiring(game));
    return act("strip", Object.fromEntries(Object.entries(controls).map(read)));
  }

  function lamp({ button: name, name: label }) {
    const count = status.pressed[name];
    const onclick = simulated ? () => post("simulator/press", { button: name }) : null;
    return html(`li.${count ? "lit" : ""}`, { onclick }, label, count && ` ×${count}`);
  }

  function show(next) {
    status = next;
    const { task, prompt, pressed, faults, mapped, buttons } = status;
    const start = (label, name) => button(label, () => act("start", { task: name }));
    const walk = ([name, label]) => button(label, () => act("press", { button: name }), "slim");
    redraw(words, [prompt, faults, mapped], () => [
      (prompt || mapped) &&
        html(
          "p.banner",
          {},
          prompt || "This table has a mapping, which is used in place of these settings.",
        ),
      [...new Set(Object.values(faults))].map((fault) => html("p.banner.warn", {}, fault)),
    ]);
    redraw(lamps, [task, pressed], () => [
      task === "test" &&
        html("ul.lamps", {}, game.buttons.filter((one) => buttons.includes(one.button)).map(lamp)),
      task === "map_by_buttons" &&
        html("div.row", { "data-repeats": true }, Object.entries(WALKING).map(walk)),
    ]);
    redraw(tasks, task, () =>
      task
        ? button(task === "test" ? "Done" : "Cancel", () => act("stop"), "primary")
        : [
            start("Test", "test"),
            start("Map by camera", "map_by_camera"),
            start("Map by hand", "map_by_buttons"),
          ],
    );
  }

  const card = html(
    "section.card.stack",
    {},
    html("h2", {}, "Light strip and buttons"),
    settings,
    words,
    lamps,
    tasks,
  );
  show(status);
  repeat(
    300,
    () => status.task && inTurn(() => get("wiring")),
    () => card.isConnected,
  );
  return card;
}
