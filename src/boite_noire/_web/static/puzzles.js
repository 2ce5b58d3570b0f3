// Choosing a puzzle: the day's, one of a level, a lesson's drill, or one that was missed.

import { $, html, onClick, recall, remember, say, setup } from "./dom.js";
import { boxOf } from "./games.js";
import { call, quietly, think } from "./requests.js";
import { chooseBox } from "./settings.js";

const SIGNS = { unaided: "★", helped: "✓", given_up: "✗", begun: "…", untried: "·" };

export const puzzleBox = () => recall("puzzle-box") ?? boxOf(setup.box);

/** By the player's own calendar. */
export function today() {
  const now = new Date();
  return new Date(now - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}

/** The game of an address such as `daily`, `daily/DAY/RULES/SIZE/BALLS`, or `puzzle/hard`. */
export async function chosenPuzzle([kind, name, rules, size, balls], signal) {
  const isDrill = setup.lessons.some(({ technique }) => technique === name);
  const key = kind === "daily" ? "day" : isDrill ? "technique" : "level";
  const box = rules ? { rules, size, balls } : puzzleBox();
  const request = { ...box, [key]: name || (kind === "daily" ? today() : undefined) };
  return (await think("puzzles", request, signal)).id;
}

export const prepare = (request, signal) => quietly("puzzles/ahead", request, signal);

const stateOf = ({ state, time }) => [say(`was_${state}`), time].filter(Boolean).join(", ");

function dayItem(day) {
  const named = (style) => new Date(`${day.day}T12:00`).toLocaleDateString(setup.lang, style);
  const title = `${named({ dateStyle: "full" })}, ${stateOf(day)}`;
  const parts = [named({ weekday: "short" }), SIGNS[day.state], day.time || "\xa0"];
  const link = html(
    "a",
    { href: `#daily/${day.day}`, title, class: day.state },
    html("span", { class: "unseen" }, title),
    ...parts.map((part) => html("span", { "aria-hidden": true }, part)),
  );
  return html("li", {}, link);
}

const levelRow = ({ level, name, tried, solved, unaided, best }) =>
  html(
    "tr",
    {},
    html("th", { scope: "row" }, html("a", { href: `#puzzle/${level}`, class: "button" }, name)),
    ...[`${solved} / ${tried}`, unaided, best?.time ?? "–"].map((cell) => html("td", {}, cell)),
  );

const missedItem = (missed) =>
  html(
    "li",
    {},
    html("a", { href: `#${missed.code}` }, missed.title),
    html("span", { class: "quiet" }, stateOf(missed)),
  );

const lessonsOf = ({ level, name }) => [
  html("h3", { class: "quiet small" }, name),
  html(
    "div",
    { class: "chips" },
    ...setup.lessons
      .filter((lesson) => lesson.level === level)
      .map(({ technique, title }) => html("a", { href: `#lesson/${technique}` }, title)),
  ),
];

export async function puzzles(_, signal) {
  async function draw(box) {
    const record = await call("record", { ...box, day: today() }, signal);
    $("box").textContent = record.description;
    $("days").replaceChildren(...record.days.map(dayItem));
    $("streak").textContent = record.streak ? say("streak", { n: record.streak }) : "";
    $("levels").replaceChildren(...record.levels.map(levelRow));
    $("missed").replaceChildren(...record.missed.map(missedItem));
    $("missed").parentElement.hidden = !record.missed.length;
    $("lessons").replaceChildren(...record.levels.flatMap(lessonsOf));
    return record;
  }

  async function prepareEach({ levels }) {
    for (const choice of [{ day: today() }, ...levels.map(({ level }) => ({ level }))]) {
      await prepare({ ...puzzleBox(), ...choice }, signal);
    }
  }

  $("new").textContent = say("change_box");
  onClick("new", () =>
    chooseBox("puzzles", puzzleBox(), async (box) => {
      await draw(box);
      remember("puzzle-box", box);
    }),
  );
  prepareEach(await draw(puzzleBox()));
}
