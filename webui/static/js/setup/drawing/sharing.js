// A board and its rules as a file.

import { post, request } from "../../api.js";
import { button, html } from "../../dom.js";
import { fileButton } from "../../forms.js";

export const exportButton = (game, options, kind = "slim") =>
  button(
    "Export the plan",
    async () => {
      const file = await (await request("POST", `plans/${game}/export`, options)).blob();
      html("a", { href: URL.createObjectURL(file), download: `${game}-plan.json` }).click();
    },
    kind,
  );

/** `take` is given the file's `game` and `options`. */
export const importButton = (take) =>
  fileButton("Import a plan", null, async (file) => take(await post("plans/import", file)), "slim");
