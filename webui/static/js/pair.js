// Pairs this browser or, once it is paired, lists the pairings.

import { get, post, repeat, request } from "./api.js";
import { byId, fill, html, paired } from "./dom.js";
import { twice } from "./forms.js";

const BUTTON_MILLISECONDS = 60_000;

function browserName() {
  const first = (names) => names.find((name) => navigator.userAgent.includes(name));
  const browser = first(["Firefox", "Edg", "Chrome", "Safari"])?.replace("Edg", "Edge");
  const device = first(["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"]);
  return `${browser ?? "A browser"} on ${device ?? "some device"}`;
}

async function pairByButton() {
  await post("pair", { name: browserName() });
  const until = Date.now() + BUTTON_MILLISECONDS;
  byId("by-button").disabled = true;
  fill(byId("waiting"), html("b", {}, "Now hold End turn on the box for two seconds, and let go."));
  const look = async () => (await get("pair")).paired && location.assign("/");
  await repeat(500, look, () => Date.now() < until);
  byId("by-button").disabled = false;
  fill(byId("waiting"), "The button was not held within a minute. Try again.");
}

async function pairByCode(event) {
  event.preventDefault();
  await post("pair", { code: event.target.code.value, name: browserName() });
  location.assign("/");
}

async function list() {
  const { pairings } = await get("pairings");
  const rows = pairings.map((one) =>
    html(
      "li",
      {},
      html("span", {}, one.name, one.this && html("span.quiet", {}, " (this one)")),
      twice("Revoke", async () => {
        await request("DELETE", `pairings/${one.id}`);
        return one.this ? location.reload() : list();
      }),
    ),
  );
  fill(byId("pairings"), rows.length ? rows : html("li.quiet", {}, html("span", {}, "None yet.")));
}

if (paired) {
  byId("new-code").onclick = async () => fill(byId("code"), (await post("pairings/code")).code);
  list();
} else {
  byId("by-button").onclick = pairByButton;
  byId("by-code").onsubmit = pairByCode;
}
