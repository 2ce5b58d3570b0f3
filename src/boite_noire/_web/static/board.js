// The board: one grid of ports and cells, for the mouse, a finger, the keyboard and screen readers.

import { $, say, svg } from "./dom.js";
import {
  animate,
  at,
  CELL,
  columnNumber,
  heat,
  inkOf,
  percentOf,
  piece,
  port,
  ray,
} from "./shapes.js";

const MARGIN = 76;
const LEAST_CELL_PIXELS = 26;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** Pieces by cell, from lists of cells by kind. A later kind wins. */
export const piecesOf = (kinds) =>
  new Map(Object.entries(kinds).flatMap(([kind, cells]) => cells.map((c) => [`${c}`, kind])));

export class Board {
  #root = $("board");
  #squares = new Map();
  #rays = svg("g", { "aria-hidden": true, class: "rays" });
  #picture = { shots: [] };
  #size = "";
  #pointed = null;
  #drag = null;
  #dropped = false;

  /** `actions` may have port(number), cell(cell), other(cell) and drag(from, to, continued). */
  constructor(actions, signal) {
    this.actions = actions;
    const listen = (type, handler) =>
      this.#root.addEventListener(type, (event) => handler(event, this.#squareOf(event.target)), {
        signal,
      });
    listen("click", (event, square) => {
      const echo = event.detail > 1 && square?.port;
      if (!this.#dropped && !echo) this.#act(square, false);
    });
    listen("contextmenu", (event, square) => {
      if (!square || square.port || !actions.other) return;
      event.preventDefault();
      this.#act(square, true);
    });
    listen("keydown", (event, square) => square && this.#key(event, square));
    listen("pointerover", (event, square) => {
      if (event.pointerType !== "touch") this.point(square?.port);
    });
    listen("pointerleave", () => this.point(null));
    listen("focusin", (_, square) => square && this.#focused(square));
    listen("focusout", (event) => this.#root.contains(event.relatedTarget) || this.point(null));
    listen("pointerdown", (event, square) => this.#grab(event, square));
    listen("pointermove", (event) => this.#carry(event));
    listen("touchmove", (event) => this.#drag && event.preventDefault());
    listen("pointerup", () => this.#release());
    listen("pointercancel", () => this.#release());
  }

  /**
   * `picture` has the `box` and its `shots`, and may have `pieces`, `chances` (an analysis),
   * `rays` ([scene, class] pairs), `lanes`, `chosen` and `advised` ports, the `cited` ports and
   * the `settled` and `closed` cells of a step, the cell of a `mistake`, and the port of a `fresh`
   * ray to animate. If it is `locked`, no ball can be dragged.
   */
  show(picture) {
    const newlyAdvised = picture.advised !== this.#picture.advised;
    this.#picture = picture;
    if (`${picture.box.size}` !== this.#size) this.#build(picture.box);
    const inked = picture.shots.map((shot, i) => ({ shot, ink: inkOf(shot, i) }));
    const open = (picture.chances?.probabilities ?? []).flat().filter((chance) => chance < 1);
    const hottest = Math.max(0.15, ...open);
    for (const square of this.#squares.values()) {
      if (square.port) this.#showPort(square, inked);
      else this.#showCell(square, hottest);
    }
    const inks = new Map(inked.map(({ shot, ink }) => [shot.entry, ink]));
    this.#rays.replaceChildren(
      ...(picture.rays ?? []).map(([scene, kind]) =>
        ray(scene, `${kind} ${inks.get(scene.entry) ?? ""}`, picture.lanes),
      ),
    );
    const fresh = this.#rays.querySelector(`[data-entry="${picture.fresh}"]:not(.ghost)`);
    if (fresh) animate(fresh);
    if (newlyAdvised) this.#bringIn(this.#root.querySelector(".advised"));
    this.point(this.#pointed);
  }

  /** Light both ends of a port's ray, its path, and its entry in the list of shots. */
  point(number) {
    this.#pointed = number;
    const { shots, chosen } = this.#picture;
    const wanted = number ?? chosen;
    const shot =
      wanted && (shots.find((s) => s.entry === wanted) ?? shots.find((s) => s.exit === wanted));
    const ends = shot ? [shot.entry, shot.exit] : [wanted];
    for (const { node, port } of this.#squares.values()) {
      if (port) node.classList.toggle("lit", ends.includes(port));
    }
    for (const node of document.querySelectorAll("[data-entry]")) {
      const entry = Number(node.dataset.entry);
      node.classList.toggle("lit", entry === wanted || entry === shot?.entry);
    }
    this.#rays.classList.toggle("dimmed", Boolean(this.#rays.querySelector(".lit")));
  }

  /** On a board that is wider than the screen. */
  #bringIn(node) {
    const scroller = this.#root.parentElement;
    const [seen, wanted] = [scroller, node ?? scroller].map((part) => part.getBoundingClientRect());
    scroller.scrollLeft +=
      Math.min(0, wanted.left - seen.left) + Math.max(0, wanted.right - seen.right);
  }

  #build({ size, ports }) {
    const [rows, columns] = size;
    const [width, height] = [columns * CELL, rows * CELL];
    const portAt = new Map(ports.map(([cell, way], i) => [`${cell}`, { port: i + 1, way }]));
    this.#size = `${size}`;
    this.#squares.clear();
    const lines = [];
    for (let row = 0; row <= rows + 1; row++) {
      lines.push(svg("g", { role: "row" }));
      for (let column = 0; column <= columns + 1; column++) {
        const cell = [row, column];
        const inside = row >= 1 && row <= rows && column >= 1 && column <= columns;
        if (inside || portAt.has(`${cell}`)) {
          lines[row].append(this.#addSquare({ cell, ...portAt.get(`${cell}`) }));
        }
      }
    }
    const corner = CELL / 2;
    const frame = { x: corner - 5, y: corner - 5, width: width + 10, height: height + 10, rx: 10 };
    const whole = [width + 2 * MARGIN, height + 2 * MARGIN];
    this.#root.setAttribute("viewBox", [corner - MARGIN, corner - MARGIN, ...whole].join(" "));
    this.#root.style.setProperty("--least", `${(whole[0] * LEAST_CELL_PIXELS) / CELL}px`);
    this.#root.style.setProperty("--most", `${whole[0] * 1.7}px`);
    this.#root.style.setProperty("--ratio", whole[0] / whole[1]);
    this.#root.replaceChildren(svg("rect", { ...frame, class: "box" }), ...lines, this.#rays);
    this.#squares.get("1,0").node.tabIndex = 0;
  }

  #addSquare(square) {
    const [down, right] = square.way ?? [0, 0];
    // A port's target reaches out over its result.
    const reach = (way) => (way ? [-CELL / 2 - (way > 0 ? 34 : -6), CELL + 28] : [-CELL / 2, CELL]);
    const [[x, width], [y, height]] = [reach(right), reach(down)];
    const target = { x: x + 1, y: y + 1, width: width - 2, height: height - 2, rx: 6 };
    square.face = svg("g", { "aria-hidden": true, class: "face" });
    square.node = svg(
      "g",
      { role: "gridcell", tabindex: -1, transform: at(square.cell), "data-square": square.cell },
      svg("title"),
      svg("rect", { ...target, class: "target" }),
      square.face,
    );
    if (square.port) square.node.dataset.port = square.port;
    square.node.classList.add(square.port ? "port" : "cell");
    this.#squares.set(`${square.cell}`, square);
    return square.node;
  }

  #showPort({ node, face, port: number, way }, inked) {
    const fired = inked.find(({ shot }) => shot.entry === number);
    const arrival = inked.find(({ shot }) => shot.exit === number && shot.entry !== number);
    const advised = number === this.#picture.advised;
    const facts = [
      say("port", { port: number }),
      fired?.shot.outcome,
      arrival && say("port_exit", { port: arrival.shot.entry }),
      advised && say("advised"),
    ];
    node.firstChild.textContent = facts.filter(Boolean).join(", ");
    node.classList.toggle("advised", advised);
    node.classList.toggle("cited", Boolean(this.#picture.cited?.includes(number)));
    node.classList.toggle("used", Boolean(fired));
    face.replaceChildren(...port(number, way, fired, arrival));
  }

  #showCell({ node, face, cell: [row, column] }, hottest) {
    const { pieces, chances, settled = [], closed, mistake, locked } = this.#picture;
    const here = (cell) => `${cell}` === `${row},${column}`;
    const notes = { settled: settled.some(here), mistake: here(mistake) };
    const kind = pieces?.get(`${row},${column}`);
    const chance = chances?.probabilities[row - 1][column - 1];
    const open = chance > 0 && chance < 1;
    const facts = [
      say("cell", { row, column }),
      kind && say(`is_${kind}`),
      ...Object.entries(notes).map(([name, holds]) => holds && say(`is_${name}`)),
      open && say(chances.exact ? "chance" : "chance_estimate", { percent: percentOf(chance) }),
    ];
    node.firstChild.textContent = facts.filter(Boolean).join(", ");
    for (const [name, holds] of Object.entries(notes)) node.classList.toggle(name, holds);
    node.classList.toggle("loose", Boolean(this.actions.drag && !locked) && kind === "ball");
    const warmth = open ? heat(chance, hottest).slice(0, kind && kind !== "possible" ? 1 : 2) : [];
    face.replaceChildren(...warmth, ...(kind ? piece(kind) : []));
    node.classList.toggle("open", Boolean(closed) && !closed.some(here));
    if (closed && row === 1) face.append(columnNumber(column));
  }

  #squareOf(target) {
    return this.#squares.get(target?.closest("[data-square]")?.dataset.square);
  }

  #act(square, other) {
    if (square?.port) this.actions.port?.(square.port);
    else if (square) this.actions[other ? "other" : "cell"]?.(square.cell);
  }

  #focused(square) {
    for (const { node } of this.#squares.values()) node.tabIndex = node === square.node ? 0 : -1;
    if (square.node.matches(":focus-visible")) this.point(square.port);
  }

  #key(event, square) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = STEPS[event.key];
    if (step) {
      // At a corner, go on round the rim.
      const [down, right] = square.way ?? [0, 0];
      const [row, column] = [square.cell[0] + step[0], square.cell[1] + step[1]];
      const next = this.#squares.get(`${row},${column}`);
      (next ?? this.#squares.get(`${row + down},${column + right}`))?.node.focus();
    } else if (event.key === "Enter" || event.key === " ") this.#act(square, false);
    else if (event.key.toLowerCase() === "x" && !square.port) this.#act(square, true);
    else return;
    event.preventDefault();
  }

  #grab(event, square) {
    this.#dropped = false;
    const loose = event.button === 0 && square?.node.classList.contains("loose");
    this.#drag = loose ? { cell: square.cell } : null;
  }

  #carry(event) {
    const under = this.#drag && this.#squareOf(document.elementFromPoint(event.x, event.y));
    if (!event.buttons || !under || under.port || this.#picture.pieces.has(`${under.cell}`)) return;
    if (`${under.cell}` === `${this.#drag.cell}`) return;
    this.actions.drag(this.#drag.cell, under.cell, this.#dropped);
    this.#drag.cell = under.cell;
    this.#dropped = true;
  }

  #release() {
    this.#drag = null;
  }
}
