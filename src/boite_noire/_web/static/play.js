// A person fires, marks cells and answers.

import { Board, piecesOf } from "./board.js";
import { $, allow, download, html, note, notesOn, onClick, say, speak } from "./dom.js";
import { boxOf, open, start } from "./games.js";
import { endLegend, listShots, mapLegend, provenPieces, revealed, share } from "./parts.js";
import { attempt, latestOnly, queue } from "./server.js";
import { chooseBox } from "./settings.js";

const toolInput = () => $("panel").querySelector("[name=tool]:checked");

export async function play(id, signal) {
  const link = await open("play", id, signal);
  const inTurn = queue();
  const [mapSignal, hintSignal] = [latestOnly(signal), latestOnly(signal)];
  let game = link.game;
  let analysis = null;
  let report = null;
  /** What a hint or a wrong answer points at, and the port last clicked. */
  let pointed = {};

  const marked = (kind) => game.marks.filter(([, mark]) => mark === kind).map(([cell]) => cell);
  const board = new Board(
    {
      port: fire,
      cell: (cell) => mark(cell, toolInput().value),
      other: (cell) => mark(cell, "empty"),
    },
    signal,
  );

  function playing() {
    const fired = new Set(game.shots.map(({ entry }) => entry));
    const tries = game.tries.map((ray) => [
      ray,
      fired.has(ray.entry) ? "guessed" : "guessed ghost",
    ]);
    const own = piecesOf({ guess: marked("ball"), empty: marked("empty") });
    return {
      pieces: new Map([...provenPieces(analysis), ...own]),
      chances: analysis,
      rays: $("test").checked ? tries : [],
      lanes: true,
    };
  }

  function draw(fresh) {
    const { ending, shots } = game;
    for (const part of $("panel").querySelectorAll("[data-while]")) {
      part.hidden = part.dataset.while !== (ending ? "over" : "playing");
    }
    listShots(board, shots, { ticks: !ending && $("test").checked, marked: pointed.shots });
    board.show({
      box: game,
      shots,
      fresh,
      ...pointed.picture,
      ...(ending ? revealed(game) : playing()),
    });
    $("box").textContent = game.description;
    $("legend").textContent = ending ? endLegend() : mapLegend(analysis);
    $("rays").textContent = shots.length;
    $("placed").textContent = `${marked("ball").length} / ${game.balls}`;
    $("said").textContent = pointed.text ?? "";
    $("give-up").textContent = say("give_up");
    $("help").replaceChildren(...game.help.map((text) => html("li", {}, text)));
    $("help-area").hidden = !game.help.length;
    allow("undo", game.can_undo);
    allow("redo", game.can_redo);
    allow("clear", game.marks.length > 0);
    $("ending").hidden = !ending;
    if (ending) {
      $("how").textContent = "";
      $("verdict").textContent = ending.verdict;
      $("verdict").classList.toggle("won", ending.kind === "won");
      $("scoring").textContent = ending.score;
      $("score").textContent = ending.points;
    }
  }

  async function move(body) {
    const before = game;
    const reply = await link.move(body);
    game = reply.game;
    const fired = game.shots.length > before.shots.length && game.shots.at(-1);
    if (fired || game.ending) {
      hintSignal();
      pointed = {};
      showMap();
    }
    if (reply.wrong) {
      pointed = {
        text: reply.wrong.join("\n"),
        shots: [reply.port],
        picture: { chosen: reply.port },
      };
    }
    draw(fired?.entry);
    if (fired) speak(fired.text);
    if (game.ending) {
      $("ending").focus();
      review();
    }
  }

  function fire(port) {
    inTurn(async () => {
      if (!game.ending && !game.known.includes(port)) return move({ do: "fire", port });
      const chosen = pointed.picture?.chosen === port ? null : port;
      pointed = { ...pointed, picture: { ...pointed.picture, chosen } };
      draw();
    });
  }

  function mark(cell, tool) {
    inTurn(async () => {
      if (game.ending) return;
      const again = marked(tool).some((old) => `${old}` === `${cell}`);
      await move({ do: "mark", cell, mark: again ? "clear" : tool });
    });
  }

  async function showMap() {
    const only = mapSignal();
    analysis = null;
    if (!$("map").checked || game.ending) return;
    const shown = await attempt(async () => {
      analysis = await link.ask({ ask: "chances" }, only);
      game.help = analysis.game.help;
      draw();
    });
    if (!shown && !only.aborted) $("map").checked = false;
  }

  async function hint() {
    await inTurn(() => {});
    const given = await link.ask({ ask: "hint" }, hintSignal());
    const proof = game.shots.filter(({ entry }) => given.shots.includes(entry));
    const text = [given.text, ...proof.map((shot) => shot.text)].join("\n");
    pointed = { text, shots: given.shots, picture: { hinted: given.cell, advised: given.port } };
    game.help = given.game.help;
    draw();
  }

  async function review() {
    $("retry").hidden = true;
    $("review-area").hidden = true;
    const shown = await attempt(async () => {
      const made = await link.ask({ ask: "review" });
      const [headings, ...rows] = made.rows;
      const line = (tag, cells, attributes) =>
        html("tr", attributes, ...cells.map((cell) => html(tag, {}, cell)));
      const lines = rows.map((cells, i) => {
        const { entry } = game.shots[i];
        const row = line("td", cells, { "data-entry": entry });
        row.onpointerenter = () => board.point(entry);
        row.onpointerleave = () => board.point(null);
        return row;
      });
      $("review").replaceChildren(
        html("thead", {}, line("th", headings)),
        html("tbody", {}, ...lines),
      );
      $("review-area").hidden = !rows.length;
      $("summary").replaceChildren(
        rows.length ? html("p", { class: "quiet small" }, made.legend) : "",
        ...made.summary.map((text) => html("p", {}, text)),
      );
      $("par").textContent = made.par;
      report = made.report;
    });
    if (!signal.aborted) $("retry").hidden = shown;
  }

  for (const name of ["undo", "redo", "clear", "check"]) {
    onClick(name, () => inTurn(() => move({ do: name })));
  }
  onClick("give-up", () => {
    if ($("give-up").textContent === say("give_up")) $("give-up").textContent = say("give_up_sure");
    else inTurn(() => move({ do: "give_up" }));
  });
  onClick("hint", () => attempt(hint));
  onClick("retry", review);
  onClick("link", () => share({ scene: game.ending, id: game.id }));
  onClick("to-sandbox", () => location.assign(`#sandbox/${game.ending.code}`));
  onClick("download", () =>
    attempt(async () => download(report ?? (await link.ask({ ask: "report" })).report)),
  );
  onClick("new", () => chooseBox("play", boxOf(game), (box, only) => start("play", box, only)));
  const { test = false, map = false, tool = "ball" } = notesOn(game.id);
  [$("test").checked, $("map").checked] = [test, map];
  $("panel").querySelector(`[name=tool][value=${tool}]`).checked = true;
  const changed = ({ target }) => {
    note(game.id, { test: $("test").checked, map: $("map").checked, tool: toolInput().value });
    if (target.id === "map") showMap();
    draw();
  };
  $("panel").addEventListener("change", changed, { signal });
  const undoKeys = (event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if ((key !== "z" && key !== "y") || game.ending || event.target.closest("dialog")) return;
    event.preventDefault();
    const name = key === "y" || event.shiftKey ? "redo" : "undo";
    inTurn(() => game[`can_${name}`] && move({ do: name }));
  };
  addEventListener("keydown", undoKeys, { signal });
  $("keys").textContent = say("play_keys");
  draw();
  showMap();
  if (game.ending) review();
}
