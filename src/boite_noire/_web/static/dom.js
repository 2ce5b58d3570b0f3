// Small helpers for elements, the catalogue's words, and what the browser remembers.

export const $ = (id) => document.getElementById(id);

/** What the server sent first: words, presets, the tour and limits. */
export const setup = { lang: "en", words: {} };

export function say(key, values = {}) {
  let text = setup.words[key.includes(".") ? key : `page.${key}`] ?? "";
  if (Array.isArray(text)) {
    text = text[new Intl.PluralRules(setup.lang).select(values.n) === "one" ? 0 : 1];
  }
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function translate(root) {
  for (const node of root.querySelectorAll("[data-word]")) {
    node.textContent = say(node.dataset.word);
  }
  for (const node of root.querySelectorAll("[data-label]")) {
    node.setAttribute("aria-label", say(node.dataset.label));
  }
}

// Children that are strings become text, never markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Unlike `disabled`, this leaves the keyboard's focus on the button. */
export const allow = (id, allowed) => $(id).setAttribute("aria-disabled", !allowed);

export function onClick(id, action) {
  const button = $(id);
  button.onclick = (event) => {
    // For some buttons, the second half of a double click would be another decision.
    const echo = event.detail > 1 && "once" in button.dataset;
    if (!echo && button.getAttribute("aria-disabled") !== "true") action();
  };
}

export function speak(text) {
  $("spoken").textContent = text;
}

export function download(text) {
  const address = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  html("a", { href: address, download: "boite-noire.txt" }).click();
  setTimeout(() => URL.revokeObjectURL(address), 10_000);
}

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

/** What the page alone knows of a game. That of the last few games is kept. */
export const notesOn = (id) => new Map(recall("notes")).get(id) ?? {};

export function note(id, more) {
  const others = (recall("notes") ?? []).filter(([other]) => other !== id);
  remember("notes", [...others.slice(-50), [id, { ...notesOn(id), ...more }]]);
}

export function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage may be forbidden; the address still holds the game.
  }
}
