// A puzzle's timer. It runs only while the puzzle is on the screen.

import { $, recall, remember } from "./dom.js";

const TICK = 250;
/** A longer silence means that the device was asleep. */
const LONGEST_TICK = 5000;
const CLOCKS_KEPT = 20;

function written(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (figure) => `${figure}`.padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** Each move takes the time along. Between moves, the browser remembers it. */
export function runClock(link) {
  const { id } = link.game;
  const clocks = () => new Map(recall("clocks") ?? []);
  const known = () => Math.max(link.game.puzzle.seconds, clocks().get(id) ?? 0);
  let elapsed = known();
  let last = performance.now();

  function tick() {
    const passed = performance.now() - last;
    last += passed;
    if (link.game.ending) return show(false);
    if (!document.hidden && passed < LONGEST_TICK) elapsed += passed / 1000;
    // Another window may have the same puzzle.
    const [seconds, kept] = [Math.floor(elapsed), known()];
    if (seconds > kept) {
      const others = [...clocks()].filter(([name]) => name !== id);
      remember("clocks", [...others, [id, seconds]].slice(-CLOCKS_KEPT));
    }
    elapsed = Math.max(elapsed, kept);
    $("time").textContent = written(Math.floor(elapsed));
  }

  function show(shown) {
    $("timer").checked = shown;
    $("time").parentElement.hidden = !shown;
  }

  const timer = setInterval(tick, TICK);
  link.signal.addEventListener("abort", () => clearInterval(timer));
  link.withEachMove = () => ({ seconds: Math.floor(elapsed) });
  $("timer").parentElement.hidden = false;
  $("timer").onchange = () => {
    remember("timer", $("timer").checked);
    show($("timer").checked);
  };
  show(recall("timer") ?? true);
  tick();
}
