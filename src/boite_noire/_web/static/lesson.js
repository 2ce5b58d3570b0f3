// A short lesson on one technique, with a worked example, which leads to its drill.

import { Board } from "./board.js";
import { $, onRetry, say, setup, translate } from "./dom.js";
import { prepare, puzzleBox } from "./puzzles.js";
import { Reader, sketched, sketchLegend } from "./reasoning.js";
import { attempt, think } from "./requests.js";

export async function lesson(name, signal) {
  const { lessons } = setup;
  const place = Math.max(
    0,
    lessons.findIndex(({ technique }) => technique === name),
  );
  const { technique, title, text } = lessons[place];
  const chain = $("play-panel").content.getElementById("chain").cloneNode(true);
  $("lesson").after(chain);
  translate(chain);
  const board = new Board({}, signal);
  const reader = new Reader(draw, signal);
  let example = null;

  function draw() {
    // The example is the whole view, so Escape only takes it back to its start.
    if (!reader.frame) reader.open([example], "drill");
    board.show({ box: example, shots: example.shots, ...sketched(reader.frame) });
    $("legend").textContent = sketchLegend();
  }

  async function showExample() {
    $("retry").hidden = true;
    const shown = await attempt(async () => {
      example = await think("lessons", { technique }, signal);
      $("how").textContent = say("example_box", example);
      draw();
    });
    if (signal.aborted) return;
    $("retry").hidden = shown;
    prepare({ ...puzzleBox(), technique }, signal);
  }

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
  onRetry(showExample);
  showExample();
}
