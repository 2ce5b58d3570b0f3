// The verdict of `check` on a report. Nothing is stored: the file stays in this tab's history.

import { Board } from "./board.js";
import { $, html, onClick, onRetry, say, setup, tellIfWider } from "./dom.js";
import { openRead } from "./drop.js";
import { endLegend, listShots, offerRules, revealed } from "./parts.js";
import { attempt, latestOnly, think } from "./requests.js";
import { drawReview } from "./review.js";

export async function report(rules, signal) {
  const { file } = history.state ?? {};
  const judgeSignal = latestOnly(signal);
  const board = new Board({ port: choose }, signal);
  let games = [];
  /** The port whose ray is lit. Until one is clicked, it is that of the first wrong shot. */
  let chosen;

  const current = () => games[$("game").selectedIndex];

  function choose(port) {
    chosen = chosen === port ? null : port;
    drawBoard(current());
  }

  function drawBoard({ read, wrong = [] } = {}) {
    $("box").textContent = read?.description ?? "";
    $("as-read").hidden = !read;
    if (!read) return;
    if (chosen === undefined) chosen = wrong[0]?.[0];
    listShots(board, read.shots, { conflict: wrong });
    board.show({ box: read, shots: read.shots, chosen, ...revealed(read, read.guess, read.shots) });
    $("legend").textContent = endLegend();
  }

  /** A wrong shot leads to its true path. */
  function problemItem(text, [port] = []) {
    const item = html("li", {}, text, port && " ");
    if (!port) return item;
    const button = html("button", { type: "button", class: "plain" }, say("show_ray"));
    button.onclick = () => {
      chosen = port;
      drawBoard(current());
      $("board").scrollIntoView({ block: "nearest" });
    };
    item.append(button);
    return item;
  }

  function draw() {
    const game = current();
    const { read, review, problems = [], notes = [], wrong = [] } = game ?? {};
    drawBoard(game);
    $("verdict").textContent = game ? say("verdict", game) : "";
    $("verdict").classList.toggle("won", Boolean(game?.settled));
    $("verdict").classList.toggle("bad", Boolean(game && !game.right));
    $("meaning").textContent = game?.meaning ?? (file ? "" : say("report_wanted"));
    $("problems").replaceChildren(
      ...problems.map((text, i) => problemItem(text, wrong[i])),
      ...notes.map((text) => html("li", { class: "quiet" }, text)),
    );
    $("facts").replaceChildren(
      ...(read?.facts ?? []).flatMap(([name, fact]) => [
        html("dt", {}, name),
        html("dd", {}, fact),
      ]),
    );
    $("reviewed").hidden = !review?.rows[1];
    if (review) drawReview(review, read.shots, board);
    const used = rules || (read ?? setup.box).rules;
    for (const input of $("rules").elements) input.checked = input.value === used;
  }

  function take(reply) {
    const place = Math.max(0, $("game").selectedIndex);
    games = reply.games;
    $("game").replaceChildren(
      ...games.map(({ verdict }, i) => html("option", {}, `${i + 1}. ${verdict}`)),
    );
    $("game").selectedIndex = Math.min(place, games.length - 1);
    $("game").parentElement.hidden = games.length < 2;
    draw();
  }

  async function judge() {
    const [only, request] = [judgeSignal(), { ...file, ...(rules && { rules }) }];
    $("retry").hidden = true;
    const judged = await attempt(async () => {
      take(await think("reports", request, only));
      if (!games.some(({ read, wrong }) => read && !wrong.length)) return;
      take(await think("reports", { ...request, review: true }, only));
    });
    if (!only.aborted) $("retry").hidden = judged;
  }

  offerRules((value) => {
    [rules, chosen] = [value, undefined];
    history.replaceState(history.state, "", `#report/${rules}`);
    take({ games: [] });
    if (file) judge();
  });
  $("game").onchange = () => {
    chosen = undefined;
    draw();
  };
  onRetry(judge);
  onClick("to-assist", () => attempt(() => openRead({ ...file, shots: true }, signal)));
  onClick("to-sandbox", () => location.assign(`#sandbox/${current().read.code}`));
  $("new").textContent = say("choose_file");
  onClick("new", () => $("file").click());
  tellIfWider($("review-area"), signal);
  $("to-assist").hidden = !file;
  $("file-name").textContent = file?.file_name ?? "";
  draw();
  if (file) judge();
}
