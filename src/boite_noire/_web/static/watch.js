// The solver plays, one ray at a time.

import { Board, piecesOf } from "./board.js";
import { $, allow, complain, html, keepFocus, onClick, onRetry, say, speak } from "./dom.js";
import { boxOf, open, start } from "./games.js";
import {
  downloadReport,
  endLegend,
  endOf,
  listShots,
  mapLegend,
  pathsOf,
  provenPieces,
} from "./parts.js";
import { attempt, latestOnly } from "./requests.js";
import { chooseBox } from "./settings.js";

const PAUSE = 1300;

function bar({ rays, share, figure }) {
  const fill = html("span", { class: "fill" });
  fill.style.width = `${100 * share}%`;
  return html(
    "li",
    {},
    html("span", { class: "quiet" }, rays),
    html("span", { class: "track" }, fill),
    html("span", {}, figure),
  );
}

export async function watch(id, signal) {
  const link = await open("watch", id, signal);
  const countSignal = latestOnly(signal);
  const board = new Board({}, signal);
  let reply = null;
  let busy = false;
  let auto = false;
  let timer = 0;

  const lastCount = () => link.game.counts.find(({ rays }) => rays === link.game.shots.length);

  function searching(analysis) {
    const { shown, shots } = link.game;
    const rays = (shown ?? analysis)?.rays;
    const paths = rays ? pathsOf(shots, rays, shown ? "" : "guessed") : [];
    const [balls, proven] = shown ? [shown.cells, analysis?.certain_balls ?? []] : [[], []];
    return {
      pieces: new Map([...provenPieces(analysis), ...piecesOf({ ball: balls, proven })]),
      chances: analysis,
      advised: analysis?.next,
      // The map is the subject: earlier paths show only when pointed at.
      rays: paths.map(([ray, kind], i) => [ray, i + 1 < paths.length ? `${kind} ghost` : kind]),
    };
  }

  const draw = keepFocus("download", (fresh) => {
    const { game } = link;
    const { ending, shots } = game;
    const analysis = link.current(reply);
    const won = ending?.kind === "won";
    listShots(board, shots);
    board.show({ box: game, shots, fresh, ...(ending ? endOf(game) : searching(analysis)) });
    $("box").textContent = game.description;
    $("legend").textContent = ending ? endLegend() : mapLegend(analysis);
    $("how").textContent = ending ? "" : say(game.shown ? "watch_known" : "watch_how");
    $("count").textContent = (analysis ?? lastCount())?.count ?? "";
    $("done").textContent = (analysis ?? lastCount())?.done ?? "";
    $("verdict").textContent = won ? say("solved", { n: shots.length }) : ending?.verdict;
    $("verdict").classList.toggle("won", won);
    $("verdict").hidden = $("download").hidden = !ending;
    $("step").hidden = $("auto").hidden = Boolean(ending);
    $("fall").replaceChildren(...game.counts.map(bar));
  });

  /** A finished game has no map, so it needs no recount if its last count was kept. */
  async function count() {
    const only = countSignal();
    $("retry").hidden = true;
    if (link.current(reply) || (link.game.ending && lastCount())) return;
    const counted = await attempt(async () => {
      reply = await link.ask("chances", only);
      draw();
      await link.refresh();
    });
    if (!only.aborted) $("retry").hidden = counted;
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
    let outage = false;
    const asked = await attempt(async () => {
      const stepped = await link.ask("step").catch((error) => {
        outage = error.passing;
        throw error;
      });
      // A count of the position before this ray is of no use any more.
      countSignal();
      reply = stepped;
    });
    if (asked) outage = !(await link.refresh());
    busy = false;
    if (signal.aborted) return;
    allow("step", true);
    clearTimeout(timer);
    if (!(asked || outage) || link.game.ending) setAuto(false);
    else if (auto && !outage) timer = setTimeout(step, PAUSE);
  }

  link.onchange = ({ position }) => {
    const moved = link.game.position !== position;
    const fired = moved ? link.game.shots.at(-1) : null;
    draw(fired?.entry);
    if (!moved) return;
    speak([fired?.text, lastCount()?.count, lastCount()?.done].filter(Boolean).join(". "));
    count();
  };
  signal.addEventListener("abort", () => clearTimeout(timer));
  const resume = async () => {
    await link.refresh();
    if (auto && !link.game.ending) step();
  };
  addEventListener("back", resume, { signal });
  onClick("step", step);
  onClick("auto", () => {
    setAuto(!auto);
    if (auto) step();
  });
  onRetry(count);
  onClick("download", () => downloadReport(link, "solution"));
  onClick("new", () =>
    chooseBox("watch", boxOf(link.game), (box, only) => start("watch", box, only)),
  );
  draw();
  count();
}
