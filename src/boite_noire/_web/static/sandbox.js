// The balls are in plain sight, and every ray follows them.

import { Board, piecesOf } from "./board.js";
import { $, allow, html, note, onClick, recall, remember, say, setup } from "./dom.js";
import { boxOf } from "./games.js";
import { listShots, share } from "./parts.js";
import { call, complain, queue } from "./server.js";
import { chooseBox } from "./settings.js";

export async function sandbox(code, signal) {
  const inTurn = queue();
  const { rules, size, cells } = setup.tour[0];
  const example = { rules, size, cells };
  let scene = null;
  let chosen = null;
  let step = null;
  /** The code of the board that the tour gives back. */
  let own = null;

  const without = (cell) => scene.cells.filter((other) => `${other}` !== `${cell}`);
  const board = new Board({ port: choose, cell: toggle, drag }, signal);

  function draw(fresh) {
    const kind = (ray) => (ray.story ? "thin" : "thin straight");
    const touring = step !== null;
    const shots = touring ? [scene.rays[chosen - 1]] : scene.rays;
    listShots(board, scene.rays);
    board.show({
      box: scene,
      shots,
      chosen,
      fresh,
      pieces: piecesOf({ ball: scene.cells }),
      rays: shots.map((ray) => [ray, kind(ray)]),
      lanes: !touring,
    });
    const ray = scene.rays[chosen - 1];
    $("said").textContent = ray ? `${ray.text}\n${ray.story}`.trim() : "";
    $("box").textContent = scene.description;
    $("rules").querySelector(`[value="${scene.rules}"]`).checked = true;
    $("tour").hidden = touring;
    $("touring").hidden = !touring;
    if (touring) {
      $("tour-step").textContent = say("tour_step", { step: step + 1, steps: setup.tour.length });
      $("tour-text").textContent = setup.tour[step].text;
      $("next").textContent = say(step + 1 < setup.tour.length ? "next" : "close");
      allow("back", step > 0);
    }
  }

  async function trace(request, nextStep = null) {
    scene = await call("trace", request, signal);
    const port = setup.tour[nextStep]?.port;
    chosen = port ?? (step === null && chosen <= scene.rays.length ? chosen : null);
    step = nextStep;
    if (step === null) {
      own = scene.code;
      remember("sandbox", own);
      history.replaceState(null, "", `#sandbox/${own}`);
    }
    draw(port);
  }

  function change(changes) {
    return trace({ rules: scene.rules, size: boxOf(scene).size, cells: scene.cells, ...changes });
  }

  function choose(port) {
    chosen = chosen === port && step === null ? null : port;
    step = null;
    draw(chosen);
  }

  function toggle(cell) {
    inTurn(() => {
      const rest = without(cell);
      return change({ cells: rest.length < scene.cells.length ? rest : [...rest, cell] });
    });
  }

  function drag(from, to) {
    inTurn(() => change({ cells: [...without(from).filter((c) => `${c}` !== `${to}`), to] }));
  }

  function tour(by) {
    inTurn(async () => {
      const next = Math.max(0, (step ?? -1) + by);
      const stop = setup.tour[next];
      if (stop) await trace({ rules: stop.rules, size: stop.size, cells: stop.cells }, next);
      else await trace({ name: own });
      if (by > 0) $(stop ? "next" : "tour").focus({ preventScroll: true });
      if (matchMedia("(max-width: 860px)").matches) $("board").scrollIntoView();
    });
  }

  for (const [value, text] of Object.entries(setup.rules)) {
    const input = html("input", { type: "radio", name: "rules", value });
    input.onchange = () => inTurn(() => change({ rules: value }));
    $("rules").append(html("label", {}, input, text));
  }
  const name = code || recall("sandbox");
  await trace(name ? { name } : example).catch((error) => {
    if (!error.status) throw error;
    complain(error.message);
    return trace(example);
  });
  onClick("example", () => inTurn(() => trace({ ...example, rules: scene.rules })));
  onClick("clear", () => inTurn(() => change({ cells: [] })));
  onClick("tour", () => tour(1));
  onClick("next", () => tour(1));
  onClick("back", () => tour(-1));
  onClick("to-friend", () => inTurn(() => share({ scene })));
  onClick("to-solver", () =>
    inTurn(async () => {
      const { id } = await call("games", { name: scene.code }, signal);
      note(id, { code: scene.code });
      location.hash = `watch/${id}`;
    }),
  );
  $("new").textContent = say("change_box");
  onClick("new", () =>
    chooseBox("sandbox", boxOf(scene), (box) => {
      if (box.name) return trace(box);
      const [rows, columns] = box.size.split("x").map(Number);
      const kept = scene.cells.filter(([row, column]) => row <= rows && column <= columns);
      return trace({ rules: box.rules, size: box.size, cells: kept });
    }),
  );
}
