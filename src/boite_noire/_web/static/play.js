// A person fires, marks cells and answers.

import { Board, piecesOf } from "./board.js";
import { $, allow, complain, html, onClick, onUndo, say, speak } from "./dom.js";
import { asPuzzle } from "./feat.js";
import { boxOf, open, start } from "./games.js";
import { endLegend, endOf, listShots, mapLegend, markedIn, provenPieces, share } from "./parts.js";
import { offerReasoning, sketched, sketchLegend } from "./reasoning.js";
import { attempt, call, latestOnly } from "./requests.js";
import { review } from "./review.js";
import { chooseBox } from "./settings.js";

const TICKS = ["test", "map", "empty"];

export async function play(id, signal) {
  const link = await open("play", id, signal);
  const [mapSignal, hintSignal] = [latestOnly(signal), latestOnly(signal)];
  let map = null;
  /** A known port that was clicked, to light its ray. */
  let chosen = null;

  const marked = (kind) => markedIn(link.game, kind);
  const ownPieces = () => piecesOf({ guess: marked("ball"), empty: marked("empty") });
  const analysis = () => ($("map").checked ? link.current(map) : null);
  const board = new Board(
    {
      port: fire,
      cell: (cell) => mark(cell, $("empty").checked ? "empty" : "ball"),
      other: (cell) => mark(cell, "empty"),
    },
    signal,
  );
  const drawPuzzle = link.game.puzzle && asPuzzle(link);
  const reasoning = offerReasoning(link, draw);

  function playing() {
    const fired = new Set(link.game.shots.map(({ entry }) => entry));
    const tries = link.game.tries.map((ray) => [
      ray,
      fired.has(ray.entry) ? "guessed" : "guessed ghost",
    ]);
    return {
      pieces: new Map([...provenPieces(analysis()), ...ownPieces()]),
      chances: analysis(),
      rays: $("test").checked ? tries : [],
      lanes: true,
    };
  }

  function draw(fresh) {
    const { game } = link;
    const { ending, shots, said } = game;
    for (const part of $("panel").querySelectorAll("[data-while]")) {
      part.hidden = part.dataset.while !== (ending ? "over" : "playing");
    }
    const sketch = reasoning.frame();
    const cited = (sketch ?? said)?.shots;
    const plain = ending ? endOf(game) : playing();
    listShots(board, shots, { ticks: !ending && $("test").checked, marked: cited });
    board.show({
      box: game,
      shots,
      fresh,
      ...said?.picture,
      ...(chosen && { chosen }),
      ...plain,
      ...(sketch && sketched(sketch, ending ? undefined : ownPieces())),
    });
    const rings = $("board").querySelector(".certain") ? say("rings_how") : "";
    $("box").textContent = game.description;
    const legend = ending ? endLegend() : `${mapLegend(analysis())} ${rings}`.trim();
    $("legend").textContent = sketch ? sketchLegend() : legend;
    $("rays").textContent = shots.length - game.given;
    $("comparing").hidden = !said?.picture?.advised;
    $("explain").hidden = !shots.length;
    $("placed").textContent = `${marked("ball").length} / ${game.balls}`;
    $("give-up").textContent = say("give_up");
    $("help").replaceChildren(...game.help.map((text) => html("li", {}, text)));
    $("help-area").hidden = !game.help.length;
    allow("undo", game.can_undo);
    allow("redo", game.can_redo);
    allow("clear", game.marks.length > 0);
    drawPuzzle?.();
    if (ending) {
      $("how").textContent = "";
      $("verdict").textContent = ending.verdict;
      $("verdict").classList.toggle("won", ending.kind === "won");
      $("scoring").textContent = game.puzzle ? "" : ending.score;
      $("score").textContent = ending.points;
    }
  }

  link.onchange = (before) => {
    const { shots, ending, position, said } = link.game;
    const fired = shots.length > before.shots.length ? shots.at(-1) : null;
    if (position !== before.position) {
      hintSignal();
      showMap();
    }
    if (position !== before.position || said?.text !== before.said?.text) chosen = null;
    draw(fired?.entry);
    if (fired) speak(fired.text);
    if (ending && !before.ending) {
      $("ending").focus();
      review(link, board);
    }
  };

  function fire(port) {
    link.move(() => {
      if (!link.game.ending && !link.game.known.includes(port)) return { do: "fire", port };
      chosen = chosen === port ? null : port;
      draw();
    });
  }

  function mark(cell, tool) {
    link.move(() => {
      const again = marked(tool).some((old) => `${old}` === `${cell}`);
      return !link.game.ending && { do: "mark", cell, mark: again ? "clear" : tool };
    });
  }

  async function showMap() {
    const only = mapSignal();
    if (!$("map").checked || link.game.ending) return;
    const shown = await attempt(async () => {
      map = await link.ask("chances", only);
      draw();
    });
    if (only.aborted) return;
    if (shown) link.refresh();
    else {
      $("map").checked = false;
      keepTicks();
    }
  }

  function keepTicks() {
    const ticks = TICKS.filter((name) => $(name).checked);
    link.inTurn(() => call(`${link.path}/moves`, { do: "tick", ticks }, signal));
  }

  async function hint(question, more) {
    complain("");
    await link.inTurn(() => {});
    await link.ask(question, hintSignal(), more);
    await link.refresh();
    reasoning.reveal();
  }

  for (const name of ["undo", "redo", "clear", "check"]) {
    onClick(name, () => link.move(() => ({ do: name })));
  }
  onUndo(
    (name) => link.move(() => !link.game.ending && link.game[`can_${name}`] && { do: name }),
    signal,
  );
  onClick("give-up", () => {
    if ($("give-up").textContent === say("give_up")) $("give-up").textContent = say("give_up_sure");
    else link.move(() => ({ do: "give_up" }));
  });
  onClick("hint", () => attempt(() => hint("hint")));
  onClick("why", () => {
    const port = Number($("other").value);
    attempt(() => hint("why", port ? { port } : {}));
  });
  $("other").replaceChildren(
    html("option", { value: 0 }, say("next_best")),
    ...link.game.ports.map((_, i) =>
      html("option", { value: i + 1 }, say("port", { port: i + 1 })),
    ),
  );
  onClick("link", () => attempt(async () => share(await call(`${link.path}/codes`, null, signal))));
  onClick("to-sandbox", () => location.assign(`#sandbox/${link.game.ending.code}`));
  onClick("new", () =>
    chooseBox("play", boxOf(link.game), (box, only) => start("play", box, only)),
  );
  for (const name of TICKS) $(name).checked = link.game.ticks.includes(name);
  const ticked = ({ target }) => {
    keepTicks();
    if (target.id === "map") showMap();
    draw();
  };
  $("panel").addEventListener("change", ticked, { signal });
  $("keys").textContent = say("play_keys");
  draw();
  showMap();
  if (link.game.ending) review(link, board);
}
