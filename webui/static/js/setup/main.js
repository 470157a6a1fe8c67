// The set-up page: its home, or the step that a table's teaching has got to.

import { get, post, repeat } from "../api.js";
import { byId, fill, html, redraw } from "../dom.js";
import { oneAtATime } from "../queue.js";
import { north, realign } from "./aligning.js";
import { choosing } from "./choosing.js";
import { home } from "./home.js";
import { grid, photos, pieces, test, working } from "./steps.js";

const POLL_MILLISECONDS = 300;

const SCREENS = { choosing, photos, finding: working, grid, pieces, teaching: working, test };
const MILESTONES = {
  Table: ["choosing"],
  Photos: ["photos"],
  Grid: ["finding", "grid", "pieces"],
  Learn: ["teaching"],
  Test: ["test"],
};
const CHANGING = ["photos", "finding", "teaching", "test"];

const screen = byId("screen");
const notes = html("div.notes", { role: "status" });
let status, update;
const inTurn = oneAtATime(show);

/** What every screen is given. */
const setup = { notes, act: (step, body) => inTurn(() => post(`setup/${step}`, body)) };

function milestones(stage) {
  const names = Object.keys(MILESTONES);
  const now = names.findIndex((name) => MILESTONES[name].includes(stage));
  const items = names.map((name, n) =>
    html(`li.${n < now ? "passed" : ""}`, { "aria-current": n === now ? "step" : null }, name),
  );
  return html("ol.progress", { "aria-label": "Steps" }, items);
}

async function show(next) {
  if (next.step !== status?.step || next.stage !== status.stage) {
    const idle = next.stage === "idle";
    const made = idle
      ? await home(setup)
      : await SCREENS[next.stage](setup, next, await get("setup/game"));
    fill(screen, !idle && milestones(next.stage), made.nodes);
    update = made.update;
    if (status) Object.assign(screen.querySelector("h1"), { tabIndex: -1 }).focus();
    scrollTo(0, 0);
  }
  status = next;
  update?.(status);
  redraw(notes, [status.error, status.warnings], () => [
    status.error && html("p.banner.bad", {}, status.error),
    status.warnings.map((warning) => html("p.banner.warn", {}, warning)),
  ]);
}

async function start() {
  const aligning = { "#realign": realign, "#north": north }[location.hash];
  if (aligning) {
    const still = await post("tables/freeze").catch((error) => void Promise.reject(error));
    if (still) return fill(screen, await aligning(still));
  }
  const [now, { tables, deleted, camera }] = await Promise.all([get("setup"), get("tables")]);
  const first = now.stage === "idle" && camera && !tables.length && !deleted.length;
  await (first ? setup.act("open") : show(now));
  repeat(POLL_MILLISECONDS, () => CHANGING.includes(status.stage) && inTurn(() => get("setup")));
}

addEventListener("hashchange", () => location.reload());
start();
