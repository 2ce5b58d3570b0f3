// What several views show alike.

import { piecesOf } from "./board.js";
import { $, download, html, say, setup } from "./dom.js";
import { attempt } from "./requests.js";
import { inkOf } from "./shapes.js";
import { isPublic } from "./transport.js";

/**
 * `ticks` says of each shot whether the player's balls explain it, and `marked` ports stand out.
 * With `choose`, the shots are numbered buttons: one may be `chosen`, and some in `conflict`.
 */
export function listShots(
  board,
  shots,
  { ticks, marked = [], choose, chosen, conflict = [] } = {},
) {
  const unread = (kind, ...parts) => html("span", { "aria-hidden": true, class: kind }, ...parts);
  const items = shots.map((shot, i) => {
    const blamed = conflict.some(([entry, exit]) => entry === shot.entry && exit === shot.exit);
    const facts = [
      shot.text,
      ticks && say(shot.explained ? "explained" : "unexplained"),
      blamed && say("in_conflict"),
    ];
    const parts = [
      choose && html("span", { class: "order" }, `${i + 1}. `),
      unread("", `${shot.entry} → `, html("b", {}, shot.result)),
      html("span", { class: "unseen" }, facts.filter(Boolean).join(", ")),
      ticks && unread(`tick-${shot.explained}`, shot.explained ? "✓" : "✗"),
      blamed && unread("blame", "!"),
    ];
    const button =
      choose && html("button", { type: "button", "aria-pressed": i === chosen }, ...parts);
    if (button) button.onclick = () => choose(shot);
    const attributes = { "data-entry": shot.entry, class: inkOf(shot, i), title: shot.text };
    const item = html("li", attributes, ...(button ? [button] : parts));
    item.classList.toggle("marked", marked.includes(shot.entry) || i === chosen);
    item.classList.toggle("conflict", blamed);
    item.onpointerenter = item.onclick = () => board.point(shot.entry);
    item.onpointerleave = () => board.point(null);
    return item;
  });
  const none = html("li", { class: "none quiet" }, say("no_shots"));
  $("shots").replaceChildren(...(items.length ? items : [none]));
}

export const provenPieces = (analysis) =>
  piecesOf({ void: analysis?.certain_empty ?? [], certain: analysis?.certain_balls ?? [] });

/** For the signs that the board now shows: each key of `words` selects one. */
export const legendOf = (words) =>
  Object.entries(words)
    .filter(([sign]) => $("board").querySelector(sign))
    .map(([, word]) => say(word))
    .join(" ");

export const mapLegend = (analysis) =>
  analysis
    ? legendOf({
        ".percent": analysis.exact ? "map_legend" : "map_estimate",
        ".certain": "ring_legend",
        ".void": "dot_legend",
      })
    : "";

/** For the kinds of ball that the board now shows. */
export const endLegend = () =>
  Object.entries({ found: "✓", missed: "!", wrong: "⊘" })
    .filter(([kind]) => $("board").querySelector(`.${kind}`))
    .map(([kind, sign]) => `${sign} ${say(`is_${kind}`)}`)
    .join(" · ");

/** The paths of these shots, among the rays of every port. */
export const pathsOf = (shots, rays, kind) => shots.map(({ entry }) => [rays[entry - 1], kind]);

export const markedIn = (game, kind) =>
  game.marks.filter(([, mark]) => mark === kind).map(([cell]) => cell);

/** A board's balls against the guess, and the true paths of the shots. */
export function revealed({ cells, rays }, guess, shots) {
  const guessed = new Set(guess.map(String));
  const found = cells.filter((cell) => guessed.has(`${cell}`));
  const fired = new Set(shots.map(({ entry }) => entry));
  return {
    pieces: piecesOf({ wrong: guess, missed: cells, found }),
    rays: rays.map((ray) => [ray, fired.has(ray.entry) ? "" : "ghost"]),
    lanes: true,
  };
}

export const endOf = (game) => revealed(game.ending, markedIn(game, "ball"), game.shots);

/** `choose` is given the name of the rules that are switched to. */
export function offerRules(choose) {
  for (const [value, text] of Object.entries(setup.rules)) {
    const input = html("input", { type: "radio", name: "rules", value });
    input.onchange = () => choose(value);
    $("rules").append(html("label", {}, input, text));
  }
}

export const downloadReport = (link, question) =>
  attempt(async () => download((await link.ask(question)).report));

/** A text to copy. A page that is not served over HTTPS has no clipboard, so it is selected too. */
export function copyField(name, value) {
  const input = html("input", { readonly: "", value, name });
  const button = html("button", { type: "button", class: "narrow" }, say("copy"));
  button.onclick = async () => {
    input.select();
    await navigator.clipboard?.writeText(value).then(
      () => button.replaceChildren(say("copied")),
      () => input.focus(),
    );
  };
  const label = html("label", { class: "wide" }, html("span", {}, say(name)), input);
  return html("div", { class: "row" }, label, button);
}

export const linkTo = (place) => `${location.origin}${location.pathname}#${place}`;

/** What works on any computer comes first. An `open` board also has a link that shows its balls. */
export function share({ code, tatham }, open = false) {
  const links = [
    copyField(isPublic ? "link_public" : "link_field", linkTo(code)),
    open && copyField("link_open", linkTo(`sandbox/${code}`)),
  ];
  const codes = [
    copyField("code", code),
    html("p", { id: "code-how", class: "small lines" }, say("code_how", { code })),
    tatham && copyField("tatham", tatham),
  ];
  const rows = isPublic ? [...links, ...codes] : [...codes, ...links];
  $("shared").replaceChildren(...rows.filter(Boolean));
  $("sharing").showModal();
}
