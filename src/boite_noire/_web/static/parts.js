// What several views show alike.

import { piecesOf } from "./board.js";
import { $, html, say } from "./dom.js";
import { inkOf, resultOf } from "./shapes.js";

/** `ticks` says of each shot whether the player's balls explain it. */
export function listShots(board, shots, { ticks = false, marked = [] } = {}) {
  const items = shots.map((shot, i) => {
    const verdict = ticks && say(shot.explained ? "explained" : "unexplained");
    const item = html(
      "li",
      { "data-entry": shot.entry, class: inkOf(shot, i), title: shot.text },
      html("span", { "aria-hidden": true }, `${shot.entry} → `, html("b", {}, resultOf(shot))),
      html("span", { class: "unseen" }, [shot.text, verdict].filter(Boolean).join(", ")),
      ticks &&
        html(
          "span",
          { "aria-hidden": true, class: `tick-${shot.explained}` },
          shot.explained ? "✓" : "✗",
        ),
    );
    item.classList.toggle("marked", marked.includes(shot.entry));
    item.onpointerenter = item.onclick = () => board.point(shot.entry);
    item.onpointerleave = () => board.point(null);
    return item;
  });
  const none = html("li", { class: "none quiet" }, say("no_shots"));
  $("shots").replaceChildren(...(items.length ? items : [none]));
}

export const provenPieces = (analysis) =>
  piecesOf({ void: analysis?.certain_empty ?? [], certain: analysis?.certain_balls ?? [] });

export const mapLegend = (analysis) =>
  analysis ? say(analysis.exact ? "map_legend" : "map_estimate") : "";

/** For the kinds of ball that the board now shows. */
export const endLegend = () =>
  Object.entries({ found: "✓", missed: "!", wrong: "⊘" })
    .filter(([kind]) => $("board").querySelector(`.${kind}`))
    .map(([kind, sign]) => `${sign} ${say(`is_${kind}`)}`)
    .join(" · ");

/** The paths of these shots, among the rays of every port. */
export const pathsOf = (shots, rays, kind) => shots.map(({ entry }) => [rays[entry - 1], kind]);

/** The real balls against the guess, and the true paths. */
export function revealed(game) {
  const guess = game.marks.filter(([, mark]) => mark === "ball").map(([cell]) => cell);
  const guessed = new Set(guess.map(String));
  const { cells, rays } = game.ending;
  const found = cells.filter((cell) => guessed.has(`${cell}`));
  const fired = new Set(game.shots.map(({ entry }) => entry));
  return {
    pieces: piecesOf({ wrong: guess, missed: cells, found }),
    rays: rays.map((ray) => [ray, fired.has(ray.entry) ? "" : "ghost"]),
    lanes: true,
  };
}

/** `scene` is a known board; or, while it is hidden, `id` names a game that has it. */
export function share({ scene, id }) {
  const address = `${location.origin}/#${scene?.code ?? `like/${id}`}`;
  const fields = { link_field: address, code: scene?.code, tatham: scene?.tatham };
  const rows = Object.entries(fields)
    .filter(([, value]) => value)
    .map(([key, value]) => {
      const input = html("input", { readonly: "", value, name: key });
      const button = html("button", { type: "button", class: "narrow" }, say("copy"));
      button.onclick = async () => {
        input.select();
        await navigator.clipboard.writeText(value).then(
          () => button.replaceChildren(say("copied")),
          () => input.focus(),
        );
      };
      const label = html("label", { class: "wide" }, html("span", {}, say(key)), input);
      return html("div", { class: "row" }, label, button);
    });
  $("shared").replaceChildren(...rows);
  $("local").hidden = Boolean(scene);
  $("sharing").showModal();
}
