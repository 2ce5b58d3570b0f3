// The language, the theme, and the view that the address names.

import { assist } from "./assist.js";
import { $, html, recall, remember, say, setup, translate } from "./dom.js";
import { play } from "./play.js";
import { sandbox } from "./sandbox.js";
import { attempt, call, complain, stopThinking } from "./server.js";
import { watch } from "./watch.js";

const VIEWS = new Map(Object.entries({ play, watch, sandbox, assist }));
let visit = new AbortController();

function hashText() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

/** Any address that is not a view's names a puzzle: a code, an ID, or another game's board. */
async function destination(signal) {
  const [name, ...rest] = (hashText() || "play").split("/");
  if (VIEWS.has(name)) return [name, rest.join("/")];
  let id = "";
  const puzzle = name === "like" ? { like: rest.join("/") } : { name: hashText() };
  await attempt(async () => {
    id = (await call("games", puzzle, signal)).id;
  });
  return ["play", id];
}

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  complain("");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.body.removeAttribute("data-view");
  const [name, argument] = await destination(signal);
  if (signal.aborted) return;
  $("panel").replaceChildren($(`${name}-panel`).content.cloneNode(true));
  translate(document);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  const words = { title: `${name}_title`, how: `${name}_how`, keys: "keys", new: "new" };
  for (const [id, word] of Object.entries(words)) $(id).textContent = say(word);
  $("legend").textContent = "";
  $("new").onclick = null;
  document.title = `${say(name)} · boîte noire`;
  if (await attempt(() => VIEWS.get(name)(argument, signal))) document.body.dataset.view = name;
}

async function speakIn(lang) {
  setup.lang = encodeURIComponent(lang);
  Object.assign(setup, await call("setup"));
  document.documentElement.lang = setup.lang;
  $("language").replaceChildren(
    ...Object.entries(setup.languages).map(([value, text]) =>
      html("option", { value, lang: value }, text),
    ),
  );
  $("language").value = setup.lang;
  await route();
}

function useTheme(theme) {
  document.documentElement.dataset.theme = theme;
  $("theme").ariaPressed = theme === "dark";
}

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => useTheme(recall("theme") ?? (dark.matches ? "dark" : "light"));
dark.onchange();
$("theme").onclick = () => {
  useTheme($("theme").ariaPressed === "true" ? "light" : "dark");
  remember("theme", document.documentElement.dataset.theme);
};
$("language").onchange = () => {
  remember("lang", $("language").value);
  history.replaceState(null, "", `/${location.hash}`);
  attempt(() => speakIn($("language").value));
};
$("stop").onclick = stopThinking;
$("dismiss").onclick = () => complain("");
addEventListener("hashchange", route);
const asked = new URLSearchParams(location.search).get("lang");
attempt(() => speakIn(asked ?? recall("lang") ?? navigator.language.slice(0, 2)));
