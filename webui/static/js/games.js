// The list of past games, and importing one.

import { get, post } from "./api.js";
import { button, byId, fill, html, minutesAndSeconds } from "./dom.js";
import { fileButton } from "./forms.js";
import { replay } from "./replay.js";

const screen = byId("screen");

function entry({ id, imported, date, title, seats, names, verdict, actions, seconds }) {
  const players = seats.map((seat, n) => names[n] || seat).join(seats.length > 2 ? ", " : " v ");
  const day = new Date(date * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const about = [
    title,
    `${actions} actions`,
    minutesAndSeconds(seconds),
    imported ? "imported" : day,
  ];
  const lines = [
    html("b", {}, players),
    html("span", {}, verdict || "Unfinished."),
    html("span.quiet.small", {}, about.join(" · ")),
  ];
  return html("li", {}, html("a.entry", { href: `#${id}` }, lines));
}

async function list() {
  const [rows, refusal] = [html("ul.rows"), html("div", { role: "alert" })];
  let before = "";

  async function extend() {
    const { records, more } = await get(`records${before}`);
    rows.append(...records.filter((one) => one.actions || one.result || one.imported).map(entry));
    before = `?before=${records.at(-1)?.id}`;
    older.hidden = !more;
  }

  // The line that is wrong stays on show, for whoever is mending the file.
  const importFile = (file) =>
    post("records", file).then(
      ({ id }) => location.assign(`#${id}`),
      (error) =>
        fill(refusal, html("p.banner.bad", {}, `${file.name} was not imported: ${error.message}`)),
    );

  const older = button("Older games", extend);
  await extend();
  const none = html(
    "p.quiet",
    {},
    "No games yet. Each one is kept here by itself, from its first move.",
  );
  fill(
    screen,
    html("div.row.spread", {}, html("h1", {}, "Games"), fileButton("Import", null, importFile)),
    refusal,
    html("div.card", {}, rows.children.length ? rows : none),
    older,
  );
}

async function route() {
  let id = location.hash.slice(1);
  if (id === "latest") id = (await get("records")).records.find((one) => !one.imported)?.id;
  if (!/^\d+$/.test(id)) return list();
  try {
    fill(screen, replay(id, await get(`records/${id}`)));
  } catch (error) {
    await list();
    throw error;
  }
}

addEventListener("hashchange", route);
route();
