// On every page: who asks to be paired, who has just been, and whether this browser still is.

import { get, repeat } from "./api.js";
import { byId, html, paired, redraw } from "./dom.js";

const LOOK_MILLISECONDS = 1000;

/** Each is called with what the box last said. */
export const listeners = [];

let leaving = false;

export async function look() {
  const news = await get("pair");
  if (leaving) return;
  if (news.paired !== paired) return startAgain(news.paired);
  redraw(byId("callers"), news, () => banners(news));
  for (const listener of listeners) listener(news);
}

/** What only a paired browser may see goes now, and not when the next page has come. */
function startAgain(nowPaired) {
  leaving = true;
  for (const tag of /** @type {const} */ (["main", "dialog", "nav"]))
    for (const part of document.querySelectorAll(tag)) part.style.display = "none";
  for (const picture of document.querySelectorAll("main img, dialog img")) picture.remove();
  if (nowPaired && location.pathname === "/pair") location.assign("/");
  else location.reload();
}

function banners(news) {
  const advice =
    news.asking.length > 1
      ? "While two ask, the buttons pair neither."
      : "If it is yours, hold the box's Undo and End turn together.";
  const banner = (kind, name, words) =>
    html(`p.banner.${kind}`, {}, html("span", {}, "“", html("bdi", {}, name), `” ${words}`));
  return [
    news.asking
      .filter((one) => !one.this)
      .map(({ name, colour }) =>
        banner("warn", name, `asks to be paired, and flashes ${colour} on the strip. ${advice}`),
      ),
    news.new.map((name) => banner("", name, "has just been paired with this box.")),
  ];
}

const lookNow = () => document.hidden || look().catch(() => {});
document.addEventListener("visibilitychange", lookNow);
addEventListener("forbidden", lookNow);
repeat(LOOK_MILLISECONDS, look);
