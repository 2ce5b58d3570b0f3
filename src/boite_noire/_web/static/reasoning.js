// Steps of reasoning on the board: the one of a hint, and a finished game's whole chain.

import { piecesOf } from "./board.js";
import { $, allow, html, onClick, onEscape, say } from "./dom.js";
import { attempt } from "./requests.js";

/** What a step adds to the board's picture. The `pieces` that are there already stay on top. */
export function sketched(sketch, { pieces = [], rays = [] } = {}) {
  const { balls, empty, maybe } = sketch;
  const excluded = maybe.filter((cell) => empty.some((other) => `${other}` === `${cell}`));
  const own = piecesOf({ void: empty, possible: maybe, excluded, certain: balls });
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

export const sketchLegend = ({ maybe, ruled_out, listed }) =>
  [
    say("sketch_legend"),
    maybe.length ? say("maybe_legend") : "",
    ruled_out.length ? say("ruled_out_legend") : "",
    listed ? say("listed_legend") : "",
  ].join(" ");

function singleOut(place) {
  for (const [i, path] of $("board").querySelectorAll(".ruled-out, .way").entries()) {
    path.classList.toggle("aside", place !== null && i !== place);
  }
}

/** Write a step's lines. If its ways are `listed`, pointing at one dims the paths of the others. */
export function tell(node, text, listed) {
  if (node.textContent === text) return;
  const lines = (text.match(/.+\n*/g) ?? []).map((line) => {
    const kind = line.startsWith("- ") ? "point" : line.startsWith("  - ") ? "point inner" : "";
    return html("span", { class: `line ${kind}` }, line);
  });
  node.replaceChildren(...lines);
  for (const [i, point] of listed ? node.querySelectorAll(".point:not(.inner)").entries() : []) {
    point.onpointerenter = point.onclick = () => singleOut(i);
    point.onpointerleave = () => singleOut(null);
  }
}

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
      tell($("chain-text"), text.filter(Boolean).join("\n"), steps[place]?.sketch.listed);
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
