// The review of a finished game, and the report that goes with it.

import { $, download, html, keepFocus, onClick, onRetry, say, tellIfWider } from "./dom.js";
import { downloadReport } from "./parts.js";
import { attempt } from "./requests.js";

export function drawReview(made, shots, board) {
  const [headings, ...rows] = made.rows;
  const line = (tag, cells, attributes) =>
    html("tr", attributes, ...cells.map((cell) => html(tag, {}, cell)));
  const lines = rows.map((cells, i) => {
    const { entry } = shots[i];
    const row = line("td", cells, { "data-entry": entry });
    row.onpointerenter = () => board.point(entry);
    row.onpointerleave = () => board.point(null);
    return row;
  });
  $("review").replaceChildren(
    html("caption", {}, made.start),
    html("thead", {}, line("th", headings)),
    html("tbody", {}, ...lines),
  );
  $("review-area").hidden = !rows.length;
  $("summary").replaceChildren(
    rows.length ? html("p", { class: "quiet small" }, made.legend) : "",
    ...(made.summary ?? []).map((text) => html("p", {}, text)),
  );
}

export function review(link, board) {
  let made = null;

  async function ask() {
    keepFocus("ending", () => $("retry").toggleAttribute("hidden", true))();
    await attempt(async () => {
      made = await link.ask("review");
      drawReview(made, link.game.shots.slice(link.game.given), board);
      $("par").textContent = made.par;
      $("par-points").textContent = made.par_points;
      $("download").textContent = say("download");
    });
    if (!link.signal.aborted) $("retry").hidden = Boolean(made);
  }

  onRetry(ask);
  onClick("download", () => (made ? download(made.report) : downloadReport(link, "report")));
  tellIfWider($("review-area"), link.signal);
  const { no_review } = link.game.ending;
  $("download").textContent = say(no_review ? "download" : "download_short");
  if (!no_review) return ask();
  $("summary").textContent = no_review;
  for (const id of ["par", "par-points"]) $(id).parentElement.remove();
}
