// Keeps a page up to date: by a stream if it can have one, and by asking if it cannot.

import { pause, request } from "./api.js";

const SILENCE_MILLISECONDS = 8000; // the box sends a beat every three seconds
const POLL_MILLISECONDS = 1000;
const POLLS_BETWEEN_TRIES = 20;

/**
 * Calls `on.view(view)`, `on.now(seconds)` and `on.stale(true or false)`.
 *
 * A browser allows a site six connections, so its tabs share one stream where they can take
 * turns by a lock. Elsewhere, a tab that is out of sight lets its stream go.
 */
export function follow(on) {
  const tabs = navigator.locks && new BroadcastChannel("view");
  let silence, leaving;

  function hear({ text = "", now = "", stale = false }) {
    clearTimeout(silence);
    silence = setTimeout(() => on.stale(true), SILENCE_MILLISECONDS);
    on.stale(stale);
    if (now) on.now(Number(now));
    if (text) on.view(JSON.parse(text));
  }

  function tell(news) {
    hear(news);
    tabs?.postMessage(news);
  }

  function attend() {
    leaving?.abort();
    if (document.hidden) return;
    leaving = new AbortController();
    const { signal } = leaving;
    if (!tabs) return void listen(tell, signal);
    let overtaken = false;
    tabs.onmessage = (event) => {
      overtaken ||= Boolean(event.data.text);
      hear(event.data);
    };
    ask().then((news) => overtaken || hear(news));
    const lead = () => {
      overtaken = true;
      return listen(tell, signal);
    };
    // The request fails if the tab goes out of sight before its turn comes.
    navigator.locks.request("view", { signal }, lead).catch(() => {});
  }

  document.addEventListener("visibilitychange", attend);
  attend();
}

async function ask() {
  try {
    const response = await request("GET", "state");
    return { text: await response.text(), now: response.headers.get("Shoalwatch-Now") };
  } catch {
    return { stale: true };
  }
}

async function listen(tell, signal) {
  while (!signal.aborted) {
    const turnedAway = !(await stream(tell, signal));
    for (let polls = turnedAway ? POLLS_BETWEEN_TRIES : 1; polls && !signal.aborted; polls--) {
      const news = await ask();
      tell(news);
      if (news.stale || turnedAway) await pause(POLL_MILLISECONDS);
      if (news.stale) break;
    }
  }
}

/** Resolves when the stream ends or falls silent, with whether it ever spoke. */
function stream(tell, signal) {
  return new Promise((ended) => {
    const source = new EventSource("/api/events");
    let spoke = false;
    let silence = setTimeout(end, SILENCE_MILLISECONDS);

    function end() {
      clearTimeout(silence);
      source.close();
      ended(spoke);
    }

    source.addEventListener("beat", (event) => {
      spoke = true;
      clearTimeout(silence);
      silence = setTimeout(end, SILENCE_MILLISECONDS);
      tell({ now: event.data });
    });
    source.onmessage = (event) => tell({ text: event.data });
    source.onerror = end;
    signal.addEventListener("abort", end);
  });
}
