// The language, the theme, and the view that the address names.

import { assist } from "./assist.js";
import { Board } from "./board.js";
import {
  $,
  complain,
  html,
  keepFocus,
  onEscape,
  recall,
  remember,
  say,
  setup,
  tellIfWider,
  translate,
} from "./dom.js";
import { openFile, takeDrops } from "./drop.js";
import { listRecent } from "./games.js";
import { lesson } from "./lesson.js";
import { play } from "./play.js";
import { chosenPuzzle, puzzles } from "./puzzles.js";
import { report } from "./report.js";
import { attempt, call, stopThinking } from "./requests.js";
import { sandbox } from "./sandbox.js";
import { watch } from "./watch.js";

const VIEWS = new Map(Object.entries({ play, puzzles, lesson, watch, sandbox, assist, report }));
const asked = new URLSearchParams(location.search).get("lang");
const firstLanguage = asked ?? recall("lang") ?? navigator.language.slice(0, 2);
let visit = new AbortController();

function hashText() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

/** Any address that is not a view's starts a game: a chosen puzzle, a code, or a game's board. */
async function destination(signal) {
  const [name, ...rest] = (hashText() || "play").split("/");
  if (VIEWS.has(name)) return [name, rest.join("/")];
  const isChosen = name === "daily" || name === "puzzle";
  const board = name === "like" ? { like: rest.join("/") } : { name: hashText() };
  try {
    if (isChosen) return ["play", await chosenPuzzle([name, ...rest], signal)];
    return ["play", (await call("games", board, signal)).id];
  } catch (error) {
    if (!error.status) throw error;
    complain(error.message);
    if (isChosen) history.replaceState(null, "", "#puzzles");
    return [isChosen ? "puzzles" : "play", ""];
  }
}

/** What is drawn until the first game comes, which in a built site takes some seconds. */
function drawEmptyBox(signal) {
  new Board({}, signal).show({ box: setup.box, shots: [] });
  $("title").textContent = say("play_title");
}

async function show(signal) {
  if (!$("board").firstChild) drawEmptyBox(signal);
  const [name, argument] = await destination(signal);
  $("panel").replaceChildren($(`${name}-panel`).content.cloneNode(true));
  translate($("panel"));
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name === "lesson" ? "puzzles" : name}` ? "page" : null;
  }
  const words = { title: `${name}_title`, how: `${name}_how`, keys: "keys", new: "new" };
  for (const [id, word] of Object.entries(words)) $(id).textContent = say(word);
  document.title = `${say(name)} · boîte noire`;
  await VIEWS.get(name)(argument, signal);
  document.body.dataset.view = name;
  document.body.removeAttribute("data-starting");
  listRecent(signal);
}

async function route() {
  if (!setup.tour) return speakIn(firstLanguage);
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  complain("");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.body.removeAttribute("data-view");
  $("reopen").hidden = $("keep-game").hidden = true;
  $("box").textContent = $("legend").textContent = "";
  $("new").onclick = null;
  takeDrops(signal);
  const shown = await attempt(() => show(signal));
  if (!signal.aborted) $("reopen").hidden = shown;
}

async function speakIn(lang) {
  const loaded = await attempt(async () =>
    Object.assign(setup, await call("setup", null, undefined, { lang })),
  );
  $("language").replaceChildren(
    ...Object.entries(setup.languages ?? {}).map(([value, text]) =>
      html("option", { value, lang: value }, text),
    ),
  );
  document.documentElement.lang = $("language").value = setup.lang;
  if (!loaded) return;
  translate(document);
  await route();
}

function dismiss() {
  const shown = !$("trouble").hidden;
  keepFocus("title", complain)("");
  return shown;
}

/** A key that is held down must not answer again and again. Only a space in a text may repeat. */
function ignoreRepeats(event) {
  const acts = event.key === "Enter" || (event.key === " " && event.target.type !== "text");
  if (!event.repeat || !acts) return;
  event.preventDefault();
  event.stopPropagation();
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
  history.replaceState(history.state, "", location.pathname + location.hash);
  speakIn($("language").value);
};
$("stop").onclick = stopThinking;
$("dismiss").onclick = dismiss;
$("reopen").onclick = route;
$("file").onchange = () => {
  if ($("file").files.length) openFile($("file").files[0], visit.signal);
  $("file").value = "";
};
onEscape(dismiss);
tellIfWider($("board").parentElement);
addEventListener("keydown", ignoreRepeats, { capture: true });
addEventListener("hashchange", async () => {
  await route();
  // The link that led here may be gone, and on a phone it was far below the board.
  scrollTo(0, 0);
  if (!document.activeElement.matches("main :is(.stage, #panel) *")) $("title").focus();
});
addEventListener("back", () => {
  if (!document.body.dataset.view) route();
  else if ($("retry")?.checkVisibility()) $("retry").click();
});
route();
