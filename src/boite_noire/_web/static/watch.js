// The solver plays, one ray at a time.

import { Board, piecesOf } from "./board.js";
import { $, allow, download, html, note, notesOn, onClick, say, setup, speak } from "./dom.js";
import { boxOf, open, start } from "./games.js";
import { endLegend, listShots, mapLegend, pathsOf, provenPieces, revealed } from "./parts.js";
import { attempt, call, complain } from "./server.js";
import { chooseBox } from "./settings.js";

const PAUSE = 1300;

function bar(name, { boards, exact }, all) {
  const long = boards >= 1e9 ? { notation: "scientific" } : {};
  const digits = exact && boards < 1e9 ? {} : { maximumSignificantDigits: 3 };
  const figure = boards.toLocaleString(setup.lang, { ...long, ...digits });
  const fill = html("span", { class: "fill" });
  fill.style.width = `${(100 * Math.log(boards)) / Math.log(Math.max(2, all))}%`;
  return html(
    "li",
    {},
    html("span", { class: "quiet" }, name),
    html("span", { class: "track" }, fill),
    html("span", {}, exact ? figure : `~${figure}`),
  );
}

export async function watch(id, signal) {
  const link = await open("watch", id, signal);
  let game = link.game;
  // The page knows the balls only if they were placed in its sandbox.
  const { code, counts = [] } = notesOn(game.id);
  const known = code && (await call("trace", { name: code }, signal));
  const board = new Board({}, signal);
  let analysis = null;
  let busy = false;
  let auto = false;
  let timer = 0;

  function searching() {
    const rays = known ? known.rays : analysis?.rays;
    const balls = piecesOf({ ball: known ? known.cells : [] });
    const paths = rays ? pathsOf(game.shots, rays, known ? "" : "guessed") : [];
    return {
      pieces: new Map([...provenPieces(analysis), ...balls]),
      chances: analysis,
      advised: analysis?.next,
      // The map is the subject: earlier paths show only when pointed at.
      rays: paths.map(([ray, kind], i) => [ray, i + 1 < paths.length ? `${kind} ghost` : kind]),
    };
  }

  function draw(fresh) {
    const { ending, shots } = game;
    const won = ending?.kind === "won";
    listShots(board, shots);
    board.show({ box: game, shots, fresh, ...(ending ? revealed(game) : searching()) });
    $("box").textContent = game.description;
    $("legend").textContent = ending ? endLegend() : mapLegend(analysis);
    $("how").textContent = ending ? "" : say(known ? "watch_known" : "watch_how");
    $("count").textContent = analysis?.count ?? "";
    $("done").textContent = analysis?.done ?? "";
    $("verdict").textContent = won ? say("solved", { n: shots.length }) : ending?.verdict;
    $("verdict").classList.toggle("won", won);
    const focused = ["step", "auto"].includes(document.activeElement.id);
    $("verdict").hidden = !ending;
    $("download").hidden = !(ending && analysis?.done);
    $("step").hidden = $("auto").hidden = Boolean(ending);
    if (ending && focused) $("download").focus();
    if (analysis) {
      counts[shots.length] = { boards: analysis.boards, exact: analysis.exact };
      note(game.id, { counts });
      const bars = counts.map((count, i) => count && bar(`${i}`, count, analysis.all_boards));
      $("fall").replaceChildren(...bars.filter(Boolean));
    }
  }

  function setAuto(on) {
    auto = on;
    clearTimeout(timer);
    $("auto").textContent = say(on ? "pause" : "auto");
  }

  async function step() {
    if (busy) return;
    busy = true;
    allow("step", false);
    complain("");
    const done = await attempt(async () => {
      analysis = await link.ask({ ask: "step" });
      game = analysis.game;
      draw(game.shots.at(-1)?.entry);
      speak([game.shots.at(-1)?.text, analysis.count, analysis.done].filter(Boolean).join(". "));
    });
    busy = false;
    if (signal.aborted) return;
    allow("step", true);
    clearTimeout(timer);
    if (!done || game.ending) setAuto(false);
    else if (auto) timer = setTimeout(step, PAUSE);
  }

  signal.addEventListener("abort", () => clearTimeout(timer));
  onClick("step", step);
  onClick("auto", () => {
    setAuto(!auto);
    if (auto) step();
  });
  onClick("download", () =>
    attempt(async () => download((await link.ask({ ask: "solution" })).report)),
  );
  onClick("new", () => chooseBox("watch", boxOf(game), (box, only) => start("watch", box, only)));
  draw();
  attempt(async () => {
    const first = await link.ask({ ask: "chances" });
    analysis ??= first;
    if (analysis === first) draw();
  });
}
