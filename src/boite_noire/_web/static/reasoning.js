// Steps of reasoning on the board: the one of a hint, and a finished game's whole chain.

import { piecesOf } from "./board.js";
import { $, allow, onClick, onEscape, say } from "./dom.js";
import { attempt } from "./server.js";

/** What a step adds to the board's picture. The `pieces` that are there already stay on top. */
export function sketched(sketch, { pieces = [], rays = [] } = {}) {
  const own = piecesOf({ void: sketch.empty, possible: sketch.maybe, certain: sketch.balls });
  return {
    pieces: new Map([...own, ...pieces]),
    rays: [
      ...rays,
      ...sketch.ruled_out.map((path) => [path, "ruled-out"]),
      ...sketch.possible.map((path) => [path, "way"]),
    ],
    settled: sketch.settled,
    cited: sketch.ports,
  };
}

export const sketchLegend = ({ maybe, ruled_out }) =>
  [
    say("sketch_legend"),
    maybe.length ? say("maybe_legend") : "",
    ruled_out.length ? say("ruled_out_legend") : "",
  ].join(" ");

/** Returns a function that gives the step to draw, if one is open. `draw` is told of a change. */
export function offerChain(link, draw) {
  let chain = null;
  let place = null;

  function go(to) {
    place = to;
    $("chain").hidden = place === null;
    if (place !== null) {
      const { steps, rest } = chain;
      const last = place >= steps.length - 1;
      const text = [steps[place]?.text, last && rest];
      $("chain-title").textContent = steps[place]?.title ?? say("reasoning");
      $("chain-text").textContent = text.filter(Boolean).join("\n\n");
      allow("back", place > 0);
      allow("next", !last);
    }
    draw();
  }

  function leave() {
    if (place === null) return false;
    go(null);
    $("explain").focus();
    return true;
  }

  onClick("explain", () =>
    attempt(async () => {
      chain ??= await link.ask("reasoning");
      go(0);
      $("next").focus({ preventScroll: true });
      scrollTo(0, 0);
    }),
  );
  onClick("back", () => go(place - 1));
  onClick("next", () => go(place + 1));
  onClick("leave", leave);
  onEscape(leave, link.signal);
  return () => chain?.steps[place];
}
