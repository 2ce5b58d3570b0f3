// The balls are in plain sight, and every ray follows them.

import { Board, piecesOf } from "./board.js";
import {
  $,
  allow,
  complain,
  onClick,
  onEscape,
  onUndo,
  recall,
  remember,
  say,
  setup,
} from "./dom.js";
import { boxOf, start } from "./games.js";
import { listShots, offerRules, share } from "./parts.js";
import { call, queue } from "./requests.js";
import { chooseBox } from "./settings.js";

const MOST_UNDONE = 100;
const boardOf = ({ rules, size, cells }) => ({ rules, size, cells });

export async function sandbox(code, signal) {
  const inTurn = queue();
  const example = boardOf(setup.tour[0]);
  const board = new Board({ port: choose, cell: toggle, drag }, signal);
  /** The person's own board. The tour shows others, and never touches this one. */
  let own = null;
  let tour = null;
  let chosen = null;
  /** Codes, for undo and redo. */
  const earlier = recall("earlier") ?? [];
  let later = recall("later") ?? [];

  const without = (cell) => own.cells.filter((other) => `${other}` !== `${cell}`);

  function draw(fresh) {
    const scene = tour?.scene ?? own;
    const ray = scene.rays[chosen - 1];
    const taught = tour && new Set([scene.rays[setup.tour[tour.step].port - 1], ray]);
    const shots = tour ? [...taught] : scene.rays;
    listShots(board, scene.rays);
    board.show({
      box: scene,
      shots,
      chosen,
      fresh,
      pieces: piecesOf({ ball: scene.cells }),
      locked: Boolean(tour),
      rays: shots.map((ray) => [ray, ray.story ? "thin" : "thin straight"]),
      lanes: !tour,
    });
    $("said").textContent = ray ? `${ray.text}\n${ray.story}`.trim() : "";
    $("box").textContent = scene.description;
    $("how").textContent = say(tour ? "tour_how" : "sandbox_how");
    $("rules").querySelector(`[value="${own.rules}"]`).checked = true;
    $("tour").hidden = $("editing").hidden = Boolean(tour);
    $("touring").hidden = !tour;
    allow("undo", earlier.length > 0);
    allow("redo", later.length > 0);
    if (tour) {
      $("tour-step").textContent = say("tour_step", {
        step: tour.step + 1,
        steps: setup.tour.length,
      });
      $("tour-text").textContent = setup.tour[tour.step].text;
      allow("back", tour.step > 0);
      allow("next", tour.step + 1 < setup.tour.length);
    }
    history.replaceState({ step: tour?.step }, "", `#sandbox/${own.code}`);
  }

  /** After a failure, the switch of the rules goes back to those of the rays. */
  async function act(action) {
    complain("");
    if (!(await inTurn(action)) && !signal.aborted) draw();
  }

  /** `file(code)` keeps the board that is left. */
  async function place(request, file = keepForUndo) {
    const left = own?.code ?? recall("sandbox");
    own = await call("trace", request, signal);
    if (left && (left !== own.code || file !== keepForUndo)) file(left);
    remember("sandbox", own.code);
    remember("earlier", earlier.slice(-MOST_UNDONE));
    remember("later", later.slice(-MOST_UNDONE));
    if (tour || chosen > own.rays.length) tour = chosen = null;
    draw();
  }

  function keepForUndo(code) {
    earlier.push(code);
    later = [];
  }

  function travel(name) {
    act(async () => {
      const [from, to] = name === "undo" ? [earlier, later] : [later, earlier];
      if (tour || !from.length) return;
      await place({ name: from.at(-1) }, (left) => {
        from.pop();
        to.push(left);
      });
    });
  }

  function change(changes, file) {
    return place({ rules: own.rules, size: boxOf(own).size, cells: own.cells, ...changes }, file);
  }

  function choose(port) {
    chosen = chosen === port && !tour ? null : port;
    draw(chosen);
  }

  function toggle(cell) {
    act(() => {
      if (tour) return complain(say("tour_locked"));
      const rest = without(cell);
      return change({ cells: rest.length < own.cells.length ? rest : [...rest, cell] });
    });
  }

  /** A drag over many cells is undone as one. */
  function drag(from, to, continued) {
    const cells = () => [...without(from).filter((cell) => `${cell}` !== `${to}`), to];
    act(() => change({ cells: cells() }, continued ? () => {} : keepForUndo));
  }

  async function visit(step) {
    const stop = setup.tour[step];
    if (!stop) return;
    tour = { step, scene: await call("trace", boardOf(stop), signal) };
    chosen = stop.port;
    draw(chosen);
  }

  function leaveTour() {
    act(() => {
      tour = chosen = null;
      draw();
      $("tour").focus({ preventScroll: true });
    });
  }

  offerRules((rules) => act(() => change({ rules })));
  const { step } = history.state ?? {};
  const names = [code, recall("sandbox")].filter(Boolean);
  for (const request of [...names.map((name) => ({ name })), example]) {
    if (own) break;
    await place(request).catch((error) => {
      if (!error.status) throw error;
      complain(error.message);
    });
  }
  await visit(step);
  onClick("example", () => act(() => place({ ...example, rules: own.rules })));
  onClick("clear", () => act(() => change({ cells: [] })));
  onClick("undo", () => travel("undo"));
  onClick("redo", () => travel("redo"));
  onUndo(travel, signal);
  onClick("tour", () =>
    act(async () => {
      await visit(0);
      $("next").focus({ preventScroll: true });
      if (matchMedia("(max-width: 860px)").matches) $("board").scrollIntoView();
    }),
  );
  onClick("next", () => act(() => visit(tour?.step + 1)));
  onClick("back", () => act(() => visit(tour?.step - 1)));
  onClick("leave", leaveTour);
  onEscape(() => tour && leaveTour(), signal);
  onClick("to-friend", () => act(() => share(own, true)));
  onClick("to-solver", () => act(() => start("watch", { name: own.code, shown: true }, signal)));
  $("new").textContent = say("change_box");
  onClick("new", () =>
    chooseBox("sandbox", boxOf(own), (box) => {
      if (box.name) return place(box);
      const [rows, columns] = box.size.split("x").map(Number);
      const kept = own.cells.filter(([row, column]) => row <= rows && column <= columns);
      return place({ rules: box.rules, size: box.size, cells: kept });
    }),
  );
}
