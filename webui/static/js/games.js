// The list of past games, resuming one and importing one.

import { get, post, request } from "./api.js";
import { button, byId, dayAndTime, fill, html, minutesAndSeconds } from "./dom.js";
import { fileButton, twice } from "./forms.js";
import { mayLeaveGame } from "./leaving.js";
import { replay } from "./replay.js";

const screen = byId("screen");

function resumeButton(id, kind = "") {
  const resume = async () => {
    if (!(await mayLeaveGame())) return;
    await post(`records/${id}/resume`);
    location.assign("/");
  };
  return button("Resume", resume, kind);
}

/** A game that was left with its secrets kept. It can go on or be looked at, but not both. */
function secret(id) {
  const reveal = () => request("GET", `records/${id}.txt`).then(route);
  return [
    html("h1", {}, "An unfinished game"),
    html("p", {}, "Its replay shows what is hidden, and after that it cannot be resumed."),
    html("div.row", {}, resumeButton(id, "primary"), twice("End it and show the replay", reveal)),
  ];
}

function entry(record, current) {
  const { id, imported, date, title, seats, names, result, verdict, actions, seconds } = record;
  const on = id === current && !result;
  const players = seats.map((seat, n) => names[n] || seat).join(seats.length > 2 ? ", " : " v ");
  const day = dayAndTime(date);
  const about = [
    title,
    actions === 1 ? "1 action" : `${actions} actions`,
    minutesAndSeconds(seconds),
    imported ? "imported" : day,
  ];
  const lines = [
    html("b", {}, players),
    html("span", {}, verdict || (on ? "On the table." : "Unfinished.")),
    html("span.quiet.small", {}, about.join(" · ")),
  ];
  const link = html("a.entry", { href: `#${id}` }, lines);
  return html("li", {}, link, record.resumable && !on && resumeButton(id));
}

async function list() {
  const [rows, refusal] = [html("ul.rows"), html("div", { role: "alert" })];
  let before = "";

  async function extend() {
    const { records, more, current } = await get(`records${before}`);
    const played = records.filter((one) => one.actions || one.result || one.imported);
    rows.append(...played.map((one) => entry(one, current)));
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
  if (id === "latest") id = (await get("records")).current;
  if (!/^\d+$/.test(id)) return list();
  try {
    const record = await get(`records/${id}`);
    fill(screen, record.secret ? secret(id) : replay(id, record));
  } catch (error) {
    await list();
    throw error;
  }
}

addEventListener("hashchange", route);
route();
