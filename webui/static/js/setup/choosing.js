// The first step: the game, its size and rules, and where the photos will come from.

import { get, post } from "../api.js";
import { button, fill, html } from "../dom.js";
import { choice, field, optionFields } from "../forms.js";
import { livePicture } from "../picture.js";

function freeName(tables) {
  const names = Array.from({ length: tables.length + 1 }, (_, n) =>
    n ? `Table ${n + 1}` : "Our table",
  );
  return names.find((name) => !tables.some((table) => table.name === name));
}

export async function choosing(setup, { cameras }, current) {
  const [{ games }, { tables }] = await Promise.all([get("games"), get("tables")]);
  const name = html("input", { value: freeName(tables), maxlength: 40 });
  const questions = html("div.stack");
  const titles = games.map((game) => [game, game.title]);
  const which = choice(
    titles,
    games.find((game) => game.name === current.name),
    { onchange: ask },
  );
  let options;
  let source = cameras.length ? 0 : "one_photo";

  function ask() {
    options = { ...which.read().options };
    const fields = (wanted) =>
      html("div.fields", {}, optionFields(which.read().declared.filter(wanted), options));
    const basic = (option) => option.shapes_table && !option.from_file;
    fill(
      questions,
      fields(basic),
      html(
        "details",
        {},
        html("summary", {}, "Rule options"),
        fields((option) => !basic(option)),
      ),
    );
  }

  const sources = new Map([
    ...cameras.map((words, n) => [n, [livePicture(`setup/cameras/${n}.jpg`, ""), words]]),
    [
      "one_photo",
      ["One photo from a phone", html("small.quiet", {}, "Any game in progress will do")],
    ],
    [
      "photos",
      ["Three photos from a phone", html("small.quiet", {}, "Of arrangements that you lay out")],
    ],
  ]);
  const buttons = [...sources].map(([key, face]) =>
    button(
      face,
      ({ currentTarget }) => {
        source = key;
        for (const one of buttons) one.setAttribute("aria-pressed", one === currentTarget);
      },
      "",
      { "aria-pressed": key === source },
    ),
  );

  function begin() {
    const from = typeof source === "number" ? { way: "camera", camera: source } : { way: source };
    return setup.act("begin", { name: name.value, game: which.read().name, options, ...from });
  }

  async function playUntaught() {
    await post("tables/camera", { enabled: false });
    await post("setup/close");
    location.assign("/");
  }

  ask();
  const aim = "Aim the camera from above, with the whole table in view.";
  const none = ["No camera was found. ", button("Look again", () => setup.act("open"), "slim")];
  const nodes = [
    html(
      "div",
      {},
      html("h1", {}, "Teach Shoalwatch your table"),
      html("p.quiet", {}, "It learns your own board and pieces from photos."),
    ),
    html(
      "div.split.even",
      {},
      html(
        "section.card.stack",
        {},
        html("h2", {}, "Your set"),
        html("div.fields.two", {}, field("Game", which), field("Name of this table", name)),
        questions,
      ),
      html(
        "section.card.stack",
        {},
        html("h2", {}, "Photos"),
        html("p", {}, cameras.length ? aim : none),
        html("div.cameras", {}, buttons),
      ),
    ),
    html(
      "div.onward",
      {},
      tables.length
        ? button("Cancel", () => setup.act("close"))
        : button("Play with no camera", playUntaught),
      button("Start", begin, "primary"),
    ),
  ];
  return { nodes };
}
