// Form controls, and the questions that a game declares for its rules.

import { button, html, icon } from "./dom.js";

export const field = (words, control, kind = "") => html(`label.${kind}`, {}, words, control);

/** `answers` are pairs of a value and its words. `read()` gives the value, of its own type. */
export function choice(answers, current, attributes = {}) {
  const options = answers.map(([value, words]) =>
    html("option", { selected: value === current }, words),
  );
  const node = html("select", attributes, options);
  node.read = () => answers[node.selectedIndex][0];
  return node;
}

export function tick(words, checked, onchange = (_checked) => null) {
  const box = html("input", { type: "checkbox", checked, onchange: () => onchange(box.checked) });
  const node = html("label.tick", {}, box, words);
  node.read = () => box.checked;
  return node;
}

export function fileButton(words, accept, take, kind = "") {
  const input = html("input.unseen", { type: "file", accept });
  const node = html(
    `label.button.${kind}`,
    {},
    accept?.includes("image") && icon("camera"),
    words,
    input,
  );
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (!file) return;
    const busy = node.appendChild(html("span", { role: "status" }, "…"));
    try {
      await take(file);
    } finally {
      busy.remove();
      input.value = "";
    }
  });
  return node;
}

export function form(submitWords, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    return submit();
  };
  return html("form.stack", { onsubmit }, children, html("button.primary", {}, submitWords));
}

/** A button that acts on its second tap. */
export function twice(words, act, kind = "") {
  const node = button(
    words,
    () => {
      if (node.textContent !== words) return act();
      node.textContent = "Tap again to confirm";
    },
    `danger.${kind}`,
    { onblur: () => (node.textContent = words) },
  );
  return node;
}

/** The options to ask in a form. A plan is drawn instead, and then takes the place of the sizes. */
export function toAsk({ declared, drawn }, values) {
  const isDrawn = Boolean(values[drawn[0]]);
  return declared.filter(
    ({ name, shapes_table }) => !(isDrawn ? shapes_table : drawn.includes(name)),
  );
}

/** One field for each of these declared options. What is answered is written into `values`. */
export function optionFields(declared, values, changed = () => {}) {
  return declared.map((option) => {
    const current = values[option.name];
    const numeric = typeof option.default === "number";
    const onchange = () => {
      values[option.name] = control.read?.() ?? (numeric ? Number(control.value) : control.value);
      return changed();
    };
    let control;
    if (option.answers.length) control = choice(option.answers, current, { onchange });
    else if (option.from_file) control = html("textarea", { rows: 3, onchange }, current);
    else control = html("input", { type: numeric ? "number" : "text", value: current, onchange });
    return field(option.question, control, numeric ? "" : "wide");
  });
}
