// The drawing of each thing on the board. The centre of row r, column c is at (c, r) × CELL.

import { svg } from "./dom.js";

export const CELL = 40;
const LANE = 4;
const INKS = 6;
const WRONG_END = "M-19-7-5 7M-5-7-19 7";

export const at = ([row, column]) => `translate(${column * CELL} ${row * CELL})`;

const line = (d, kind) => svg("path", { d, class: kind });
const disc = (kind, r = 13) => svg("circle", { r, class: kind });
const text = (words, kind) => svg("text", { class: kind, dy: "0.35em" }, words);

const PIECES = {
  ball: () => [disc("ball")],
  certain: () => [disc("certain", 11)],
  proven: () => [disc("ball", 10), disc("certain", 15)],
  possible: () => [disc("possible", 15)],
  guess: () => [disc("ball")],
  empty: () => [line("M-6-6 6 6M6-6-6 6", "cross")],
  void: () => [disc("void", 2)],
  supposed: () => [disc("supposed"), text("?", "query")],
  supposed_empty: () => [line("M-8-8 8 8M8-8-8 8", "cross supposed")],
  kept_clear: () => [line("M-3.5-3.5 3.5 3.5M3.5-3.5-3.5 3.5", "cross kept-clear")],
  maybe: () => [disc("maybe")],
  found: () => [disc("ball found"), line("M-6 0-2 5 6-5", "sign")],
  missed: () => [disc("ball missed"), line("M0-7V2M0 6.5V7", "sign")],
  wrong: () => [disc("wrong", 12), line("M-8 8 8-8", "wrong")],
};

export const piece = (kind) => PIECES[kind]();

/** The ports number the rows, but nothing else numbers the columns. */
export const columnNumber = (column) =>
  svg("text", { class: "column", x: -17, y: -9.5 }, `${column}`);

export function percentOf(chance) {
  const percent = Math.round(100 * chance);
  return percent < 1 ? "<1" : percent > 99 ? ">99" : `${percent}`;
}

export function heat(chance, hottest) {
  const half = CELL / 2 - 2;
  const square = { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 5, class: "heat" };
  return [
    svg("rect", { ...square, opacity: (0.04 + 0.96 * (chance / hottest) ** 0.75).toFixed(2) }),
    text(percentOf(chance), "percent"),
  ];
}

/** A shot's colour. Its label tells the same. */
export function inkOf(shot, index) {
  if (shot.exit === null) return "absorbed";
  return shot.exit === shot.entry ? "reflected" : `ink${index % INKS}`;
}

const degrees = (right, down) => (Math.atan2(down, right) * 180) / Math.PI;

/** A port's number, an arrow for each way that a ray crossed it, and its result outside. */
export function port(number, [down, right], fired, arrival) {
  const out = (distance) => `translate(${-right * distance} ${-down * distance})`;
  const leaves = arrival || fired?.shot.exit === number;
  const aside = fired && leaves ? 5.5 : 0;
  const arrow = (turn) =>
    svg("path", {
      d: "M-3-4.5 3.5 0-3 4.5Z",
      class: "arrow",
      transform: `${out(-9.5)} rotate(${degrees(right, down) + turn}) translate(0 ${aside})`,
    });
  const shown = fired ?? arrival;
  const badge = () =>
    svg(
      "g",
      { class: `badge ${shown.ink} ${fired ? "" : "arrival"}`, transform: out(39) },
      svg("rect", { x: -14, y: -11.5, width: 28, height: 23, rx: 7 }),
      text(fired ? fired.shot.result : `${arrival.shot.entry}`, ""),
    );
  return [
    svg("g", { transform: out(9) }, disc("socket"), text(`${number}`, "number")),
    fired && arrow(0),
    leaves && arrow(180),
    shown && badge(),
  ].filter(Boolean);
}

/** A path with its direction. With `lanes` it keeps right, so that opposite rays both show. */
export function ray(scene, kind, lanes) {
  const points = scene.points.map(([row, column]) => [column * CELL, row * CELL]);
  const ways = points
    .slice(1)
    .map(([x, y], i) => [Math.sign(x - points[i][0]), Math.sign(y - points[i][1])]);
  const shift = scene.lane ?? (lanes && scene.exit !== scene.entry ? LANE : 0);
  const corners = points.map(([x, y], i) => {
    const [[a, b], [c, d]] = [ways[i - 1] ?? [0, 0], ways[i] ?? [0, 0]];
    return [x - shift * Math.sign(b + d), y + shift * Math.sign(a + c)];
  });
  const head = ([x, y], way, d, name) =>
    svg("path", { d, class: name, transform: `translate(${x} ${y}) rotate(${degrees(...way)})` });
  const chevrons = ways.flatMap((way, i) => {
    const [[x, y], [u, v]] = [corners[i], corners[i + 1]];
    const long = Math.hypot(u - x, v - y) > 1.2 * CELL;
    return long ? [head([(x + u) / 2, (y + v) / 2], way, "M-3-4 2 0-3 4", "chevron")] : [];
  });
  const tip = scene.exit === null ? "M-2-6H1V6H-2Z" : "M-7-4.5 1 0-7 4.5Z";
  return svg(
    "g",
    { class: `ray ${kind}`, "data-entry": scene.entry },
    svg("polyline", { points: corners.join(" ") }),
    svg("g", { class: "heads" }, ...chevrons, head(corners.at(-1), ways.at(-1), tip, "tip")),
    kind.startsWith("failing") && head(corners.at(-1), ways.at(-1), WRONG_END, "wrong-end"),
    ...(scene.acting ?? []).map((cell) =>
      svg("circle", { r: 17, class: "acting", transform: at(cell) }),
    ),
  );
}

export function animate(group) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const path = group.querySelector("polyline");
  const length = path.getTotalLength();
  const duration = Math.min(900, 200 + length * 1.5);
  const strokeDasharray = [`${length} ${length}`, `${length} ${length}`];
  path.animate({ strokeDasharray, strokeDashoffset: [length, 0] }, { duration });
  group.querySelector(".heads").animate({ opacity: [0, 0, 1], offset: [0, 0.9, 1] }, { duration });
}
