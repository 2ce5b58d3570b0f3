// Small helpers for elements, the catalogue's words, and what the browser remembers.

export const $ = (id) => document.getElementById(id);

/** What the back end sent first: words, presets, the tour and limits. */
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

/** The message of the try that failed must not outlast the next one. */
export function onRetry(action) {
  onClick("retry", () => {
    complain("");
    action();
  });
}

/** An open dialog has the keyboard to itself, and the first listener to act takes the key. */
function onKey(action, signal) {
  const heard = (event) => {
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    if (action(event)) event.preventDefault();
  };
  addEventListener("keydown", heard, { signal });
}

/** `action` returns true to keep the key from the listeners after it. */
export const onEscape = (action, signal) =>
  onKey(({ key }) => key === "Escape" && action(), signal);

/** `action` is given "undo" or "redo". */
export function onUndo(action, signal) {
  onKey((event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (key !== "z" && key !== "y") return false;
    action(key === "y" || event.shiftKey ? "redo" : "undo");
    return true;
  }, signal);
}

/** Wrap `draw` so that, if it takes away the control that has the focus, `heir` gets it. */
export function keepFocus(heir, draw) {
  return (...values) => {
    const focused = document.activeElement;
    draw(...values);
    if (!focused.checkVisibility()) $(heir).focus({ preventScroll: true });
  };
}

/** Phones hide their scroll bars, so the line before a scroller says when there is more. */
export function tellIfWider(scroller, signal) {
  const observer = new ResizeObserver(() => {
    const fits = scroller.scrollWidth <= scroller.clientWidth + 1;
    requestAnimationFrame(() => scroller.previousElementSibling.toggleAttribute("hidden", fits));
  });
  for (const node of [scroller, scroller.firstElementChild]) observer.observe(node);
  signal?.addEventListener("abort", () => observer.disconnect());
}

/** A request that was not met. One that is `passing` can be made again at the "back" event. */
export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export function complain(text) {
  $("trouble").hidden = !text;
  $("notice").textContent = text ? text[0].toUpperCase() + text.slice(1) : "";
}

export function speak(text) {
  $("spoken").textContent = text;
}

export function download(text, name = "boite-noire.txt") {
  const address = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 10_000);
}

/** A site may share its address with other pages, and so gives its keys a prefix. */
const PREFIX = document.documentElement.dataset.prefix ?? "";

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // Storage may be forbidden; the address still holds the game.
  }
}
