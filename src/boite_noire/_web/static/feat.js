// What Play adds for a puzzle: its level and timer, what it took, and the next one.

import { runClock } from "./clock.js";
import { $, onClick, say, setup } from "./dom.js";
import { boxOf } from "./games.js";
import { copyField, linkTo } from "./parts.js";
import { prepare, today } from "./puzzles.js";
import { attempt, call, quietly, think } from "./requests.js";
import { isPublic } from "./transport.js";

/** Returns a function that draws these parts. */
export function asPuzzle(link) {
  const { signal } = link;
  const following = () => ({ ...boxOf(link.game), ...link.game.puzzle.following });
  let told = null;

  async function workAhead() {
    if (!link.game.puzzle.graded) {
      await quietly(`${link.path}/questions`, { ask: "level" }, signal);
      await link.refresh();
    }
    await prepare(following(), signal);
  }

  async function compareWithRecord() {
    const { levels } = await call("record", { ...boxOf(link.game), day: today() }, signal);
    const level = levels.find(({ best }) => best?.game === link.game.id);
    $("best").textContent = level?.unaided > 1 ? say("best_yet") : "";
  }

  function draw() {
    const { ending, puzzle, shots, given } = link.game;
    const { title, feat, place } = puzzle;
    $("title").textContent = title;
    $("after-puzzle").hidden = !ending;
    $("controls").hidden = ending && shots.length === given;
    if (!feat || feat.line === told) return;
    told = feat.line;
    $("feat").textContent = feat.summary;
    $("line").replaceChildren(copyField("line", isPublic ? `${told} ${linkTo(place)}` : told));
    attempt(compareWithRecord);
  }

  onClick("next-puzzle", () =>
    attempt(async () => {
      location.hash = `play/${(await think("puzzles", following(), signal)).id}`;
    }),
  );
  const lesson = setup.lessons.find(({ technique }) => technique === link.game.puzzle.technique);
  if (lesson) {
    $("to-lesson").textContent = say("to_lesson", lesson);
    Object.assign($("to-lesson"), { hidden: false, href: `#lesson/${lesson.technique}` });
  }
  $("how").textContent = say("puzzle_how");
  $("download").classList.remove("main");
  // The map of a puzzle would be its answer.
  $("map").parentElement.hidden = true;
  if (link.game.puzzle.seconds !== null && !link.game.ending) runClock(link);
  workAhead();
  return draw;
}
