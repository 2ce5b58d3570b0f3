// The dialog that chooses the rules, the size and the balls.

import { $, html, Refusal, say, setup } from "./dom.js";

/** `apply(request, signal)` may be refused, and the dialog then stays open with the reason. */
export function chooseBox(view, box, apply) {
  const dialog = $("settings");
  const form = dialog.querySelector("form");
  const { rules, preset, rows, columns, balls, unique, code, cancel } = form.elements;
  const refused = form.querySelector(".refused");
  const option = (value, text) => html("option", { value }, text);
  const size = () => `${rows.value}x${columns.value}`;
  const fill = (shape, count) => {
    [rows.value, columns.value] = shape.split("x");
    balls.value = count;
  };
  const findPreset = () => {
    preset.value = setup.presets.findIndex(([s, b]) => s === size() && b === balls.value.trim());
  };

  $("settings-title").textContent = $("new").textContent;
  for (const part of form.querySelectorAll("[data-for]")) {
    part.hidden = !part.dataset.for.includes(view);
  }
  rules.replaceChildren(...Object.entries(setup.rules).map(([name, text]) => option(name, text)));
  preset.replaceChildren(
    ...setup.presets.map(([size, balls], i) => option(i, say("preset_name", { size, balls }))),
    option(-1, say("custom")),
  );
  rows.max = columns.max = setup.longest_side;
  rules.value = box.rules;
  code.value = refused.textContent = "";
  fill(box.size, box.balls);
  findPreset();

  const closed = new AbortController();
  dialog.onclose = () => closed.abort();
  cancel.onclick = () => dialog.close();
  preset.onchange = () => preset.value >= 0 && fill(...setup.presets[preset.value]);
  rows.oninput = columns.oninput = balls.oninput = findPreset;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.hasAttribute("aria-busy")) return;
    const name = code.value.trim();
    const chosen = { rules: rules.value, size: size(), balls: balls.value };
    if (unique.checked && !unique.closest("[hidden]")) chosen.unique = true;
    refused.textContent = "";
    form.setAttribute("aria-busy", true);
    try {
      await apply(name ? { name } : chosen, closed.signal);
      dialog.close();
    } catch (error) {
      if (error instanceof Refusal) refused.textContent = error.message;
      else if (error.name !== "AbortError") throw error;
    } finally {
      form.removeAttribute("aria-busy");
    }
  };
  dialog.showModal();
}
