// The dialogs for a new game, and for the names, the computer players, the clock and the coach.

import { get, post } from "../api.js";
import { closeDialog, dialog, fill, html } from "../dom.js";
import { choice, field, form, optionFields, tick, toAsk } from "../forms.js";
import { mayLeaveGame } from "../leaving.js";
import { send, session } from "./session.js";

const LEVELS = [[0, "A person"], ...[1, 2, 3, 4, 5].map((n) => [n, `Computer, level ${n}`])];
const MINUTES = [0, 3, 5, 10, 15, 20, 30, 45, 60];

/** The fields for these seats. `read()` gives the terms. */
function termsFields(seats, terms) {
  const names = seats.map((_, n) =>
    html("input", { value: terms.names[n] ?? "", maxlength: 40, placeholder: "Name" }),
  );
  const levels = seats.map((_, n) => choice(LEVELS, terms.computers[n] ?? 0));
  const times = [...new Set([...MINUTES, terms.minutes])].map((n) => [
    n,
    n ? `${n} minutes each` : "No clock",
  ]);
  const minutes = choice(times, terms.minutes);
  const coach = tick("Coach", terms.coach);
  const node = html(
    "div.fields.two",
    {},
    seats.map(({ name }, n) => [
      field(name, names[n]),
      field(html("span.unseen", {}, `Who plays ${name}`), levels[n]),
    ]),
    field("Clock", minutes),
    coach,
  );
  node.read = () => ({
    names: names.map((input) => input.value),
    computers: levels.map((level) => level.read()),
    minutes: minutes.read(),
    coach: coach.read(),
  });
  return node;
}

export function changeTerms() {
  const terms = termsFields(session.game.seats, session.view.terms);
  dialog(
    "Players and clock",
    form("Save", () => send("agree", { terms: terms.read() }).then(closeDialog), terms),
  );
}

export async function newGame() {
  const { games } = await get("games");
  const [people, rules] = [html("div"), html("div.stack")];
  const position = html("textarea", { rows: 2, placeholder: session.view.position });
  const titles = games.map((game) => [game, game.title]);
  const which = choice(
    titles,
    games.find((game) => game.name === session.game.name),
    { onchange: showGame },
  );
  let options, terms;

  function seat(seats) {
    terms = termsFields(seats, terms?.read() ?? session.view.terms);
    fill(people, terms);
  }

  function showGame() {
    const game = which.read();
    options = { ...game.options };
    const reseat = async () => {
      const { seats } = await post(`games/${game.name}`, options);
      if (seats.length !== terms.read().names.length) seat(seats);
    };
    const fields = (shapes) =>
      html(
        "div.fields",
        {},
        optionFields(
          toAsk(game, options).filter((o) => o.shapes_table === shapes),
          options,
          reseat,
        ),
      );
    seat(game.seats);
    fill(
      rules,
      fields(false),
      fields(true).firstChild &&
        html("p.quiet.small", {}, "The camera needs a table taught to match these:"),
      fields(true),
      game.drawn.length > 0 && html("a", { href: "/setup" }, "Draw your board in set-up"),
    );
  }

  async function start() {
    if (!(await mayLeaveGame())) return;
    const details = {
      game: which.read().name,
      options,
      terms: terms.read(),
      position: position.value.trim() || null,
    };
    return send("new_game", details).then(closeDialog);
  }

  showGame();
  dialog(
    "New game",
    form(
      "Start",
      start,
      field("Game", which),
      people,
      html(
        "div",
        {},
        html("details", {}, html("summary", {}, "Rules and number of players"), rules),
        html(
          "details",
          {},
          html("summary", {}, "Start from a position"),
          field("Position, as in a game's record", position),
        ),
      ),
    ),
  );
}
