// Reasoning on the board, one picture at a time: a hint's step, or a finished game's whole chain.

import { $, allow, html, onClick, onEscape, say } from "./dom.js";
import { legendOf } from "./parts.js";
import { attempt } from "./requests.js";

const PIECE_OF = {
  ball: "certain",
  empty: "void",
  new_ball: "certain",
  new_empty: "void",
  supposed_ball: "supposed",
  supposed_empty: "supposed_empty",
  kept_clear: "kept_clear",
  maybe: "maybe",
};
/** An earlier way keeps this far to its right, so that a ray along the same line still shows. */
const ASIDE = 7;

/** The board's picture for a frame. It shows the player's `marks`, unless a case says otherwise. */
export function sketched(frame, marks = new Map()) {
  const pieces = new Map(marks);
  for (const [cell, sign] of frame.signs) {
    const supposed = !["certain", "void"].includes(PIECE_OF[sign]);
    if (supposed || !marks.has(`${cell}`)) pieces.set(`${cell}`, PIECE_OF[sign]);
  }
  return {
    pieces,
    chances: null,
    rays: frame.paths.map((p) => [{ ...p, lane: p.role === "earlier" ? ASIDE : 0 }, p.role]),
    settled: frame.framed,
    closed: frame.signs.filter(([, sign]) => sign !== "maybe").map(([cell]) => cell),
    cited: frame.ports,
  };
}

export const sketchLegend = () =>
  legendOf({
    ".column": "cell_legend",
    ".open": "open_legend",
    ".settled": "settled_legend",
    ".certain": "ring_legend",
    ".void": "dot_legend",
    ".supposed": "supposed_legend",
    ".kept-clear": "kept_clear_legend",
    ".maybe": "maybe_legend",
    ".earlier": "earlier_legend",
    ".failing": "failing_legend",
    ".detour": "detour_legend",
  });

/** Turns the pictures of some steps, in the card whose id is "chain". */
export class Reader {
  #steps = [];
  #step = 0;
  #frame = 0;
  #finish = null;
  #opener = null;

  constructor(draw, signal) {
    this.draw = draw;
    onClick("back", () => this.#turn(-1));
    onClick("next", () => (this.#isLast ? this.#finish?.() : this.#turn(1)));
    onClick("leave", () => this.#leave());
    onEscape(() => this.#leave(), signal);
  }

  get frame() {
    return this.#steps[this.#step]?.frames[this.#frame];
  }

  get #isLast() {
    const frames = this.#steps[this.#step].frames;
    return this.#step === this.#steps.length - 1 && this.#frame >= frames.length - 1;
  }

  /** `finish` marks the cells, from the last picture. The `opener` gets the focus back. */
  open(steps, opener, finish = null) {
    [this.#steps, this.#opener, this.#finish] = [steps, opener, finish];
    $("chain").hidden = false;
    this.#go(0, 0);
  }

  close() {
    if ($("chain").contains(document.activeElement)) $(this.#opener).focus({ preventScroll: true });
    this.#steps = [];
    $("chain").hidden = true;
  }

  #leave() {
    if (!this.#steps.length) return false;
    this.close();
    $(this.#opener).focus({ preventScroll: true });
    this.draw();
    return true;
  }

  #turn(by) {
    const [steps, step, frame] = [this.#steps, this.#step, this.#frame + by];
    if (frame < 0) this.#go(step - 1, steps[step - 1].frames.length - 1);
    else if (frame < steps[step].frames.length) this.#go(step, frame);
    else this.#go(step + 1, 0);
    this.draw();
  }

  #go(step, frame) {
    [this.#step, this.#frame] = [step, frame];
    const { title = "", frames, text } = this.#steps[step];
    const lines = frames.map((each, i) => {
      const line = html("span", { class: "line", "aria-current": i === frame }, each.text);
      line.style.setProperty("--depth", each.depth);
      line.onclick = () => {
        this.#go(step, i);
        this.draw();
      };
      return line;
    });
    $("chain-title").textContent = title;
    $("chain-text").replaceChildren(...(lines.length ? lines : [text]));
    $("chain-told").textContent = frames[frame]?.text ?? text;
    $("chain-place").textContent = frames.length > 1 ? `${frame + 1} / ${frames.length}` : "";
    $("next").textContent = say(this.#isLast && this.#finish ? "apply" : "next");
    allow("back", step > 0 || frame > 0);
    allow("next", !this.#isLast || Boolean(this.#finish));
    // Only the list moves: the buttons stay under the pointer.
    const [list, line] = [$("chain-text"), lines[frame]];
    if (line) list.scrollTop = line.offsetTop - (list.clientHeight - line.offsetHeight) / 2;
  }
}

/** Its `frame` tells the last hint, and gives the picture to draw if there is one. */
export function offerReasoning(link, draw) {
  const reader = new Reader(draw, link.signal);
  let chain = null;
  let shown = "";

  onClick("explain", () =>
    attempt(async () => {
      chain ??= await link.ask("reasoning");
      reader.open(chain.steps, "explain");
      draw();
      showReader();
    }),
  );

  return {
    frame() {
      const said = link.game.ending ? null : link.game.said;
      const explains = said?.kind === "cell" && said.frames.length > 0;
      if ((said?.text ?? "") !== shown) {
        shown = said?.text ?? "";
        if (explains) reader.open([said], "hint", () => link.move(() => ({ do: "apply" })));
        else reader.close();
      }
      const points = said?.kind === "look";
      const text = explains ? "" : [shown, points && say("ask_again")].filter(Boolean).join(" ");
      if ($("said").textContent !== text) $("said").textContent = text;
      return reader.frame ?? (points ? said.frames[0] : null);
    },
    /** A hint has just been given. It may be the one that was closed. */
    reveal() {
      shown = null;
      draw();
      if (reader.frame) showReader();
      else $($("comparing").hidden ? "said" : "comparing").scrollIntoView({ block: "nearest" });
    },
  };
}

/** With the whole board above it, where there is one column. */
function showReader() {
  $("next").focus({ preventScroll: true });
  scrollTo(0, 0);
  const [card, board] = [$("chain"), $("board")].map((node) => node.getBoundingClientRect());
  if (card.left < board.right) scrollTo(0, board.top);
}
