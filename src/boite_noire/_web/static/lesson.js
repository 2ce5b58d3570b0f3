// A short lesson on one technique, which leads to its drill.

import { $, say, setup } from "./dom.js";
import { prepare, puzzleBox } from "./puzzles.js";

export async function lesson(name, signal) {
  const { lessons } = setup;
  const place = Math.max(
    0,
    lessons.findIndex(({ technique }) => technique === name),
  );
  const { technique, title, text } = lessons[place];
  $("title").textContent = title;
  $("box").textContent = say("lesson_number", { number: place + 1, lessons: lessons.length });
  $("lesson-text").textContent = text;
  $("drill").href = `#puzzle/${technique}`;
  for (const [id, other] of Object.entries({ earlier: place - 1, later: place + 1 })) {
    $(id).href = lessons[other] ? `#lesson/${lessons[other].technique}` : "#puzzles";
    $(id).textContent = lessons[other]?.title ?? say("puzzles");
  }
  $("new").textContent = say("all_lessons");
  $("new").onclick = () => location.assign("#puzzles");
  prepare({ ...puzzleBox(), technique }, signal);
}
