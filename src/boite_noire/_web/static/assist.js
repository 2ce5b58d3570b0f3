// The box is elsewhere: a person enters its answers, and is told where to fire.

import { Board, piecesOf } from "./board.js";
import {
  $,
  allow,
  complain,
  html,
  keepFocus,
  onClick,
  onEscape,
  onRetry,
  remember,
  say,
  speak,
} from "./dom.js";
import { boxOf, open, start } from "./games.js";
import { downloadReport, listShots, mapLegend, provenPieces } from "./parts.js";
import { attempt, latestOnly } from "./requests.js";
import { chooseBox } from "./settings.js";

const pairOf = (shot) => [shot.entry, shot.exit];

export async function assist(id, signal) {
  const link = await open("assist", id, signal);
  const adviceSignal = latestOnly(signal);
  const board = new Board({ port: answer }, signal);
  let advice = null;
  /** The `port` that the person says was fired, and the `old` shot if they are correcting one. */
  let own = null;
  /** While an answer is on its way, a second click must not answer for the same port. */
  let sending = 0;

  const entry = () => own?.port ?? (sending ? null : link.current(advice)?.next);
  const place = () => link.game.shots.findIndex((shot) => `${pairOf(shot)}` === `${own?.old}`);

  /** Whatever port it names is the `entry` that an answer is saved against. */
  function headline(known) {
    if (own?.old) return say("correcting", { number: place() + 1 });
    if (own && own.port !== known?.next) return say("answer_for", { port: own.port });
    if (!known || sending) return $("retry").hidden ? `${say("thinking")}…` : say("stopped");
    if (known.conflict) return say("conflict");
    if (known.done) return say(known.alone ? "found" : "found_twins");
    return say("fire_at", { port: entry(), side: known.side });
  }

  function drawBoard(analysis) {
    const { done, guess, certain_balls } = analysis ?? {};
    const open = !done || !analysis.alone;
    board.show({
      box: link.game,
      shots: link.game.shots,
      advised: entry(),
      chances: open ? analysis : null,
      pieces: done ? piecesOf({ possible: guess, ball: certain_balls }) : provenPieces(analysis),
    });
    $("legend").textContent = done ? (open ? say("twins_legend") : "") : mapLegend(analysis);
  }

  function boxButton({ text, rules, balls }) {
    const button = html("button", { type: "button" }, text);
    button.onclick = () => link.move(() => ({ do: "change_box", rules, balls }));
    return button;
  }

  const draw = keepFocus("verdict", () => {
    const { shots, description, file } = link.game;
    const known = link.current(advice);
    const conflict = known?.conflict;
    if (own?.old && place() < 0) own = null;
    listShots(board, shots, { choose: doubt, chosen: place(), conflict: conflict?.shots });
    drawBoard(conflict ? null : known);
    $("box").textContent = description;
    $("verdict").textContent = headline(known);
    $("verdict").classList.toggle("bad", Boolean(conflict && !own));
    $("confirm").textContent = (!own?.old && entry() === known?.next && known?.confirm) || "";
    $("entry").value = entry() ?? "";
    $("count").textContent = known?.alone ? "" : (known?.count ?? "");
    $("why").textContent = conflict?.text ?? known?.why ?? "";
    $("boxes").replaceChildren(...(conflict?.boxes ?? []).map(boxButton));
    $("other-boxes").hidden = !conflict?.boxes.length;
    $("correcting").hidden = !own?.old;
    $("correct-how").hidden = !shots.length;
    $("download").hidden = !known?.done;
    $("read").textContent = file ?? "";
    allow("take-back", shots.length > 0);
  });

  async function advise() {
    const only = adviceSignal();
    $("retry").hidden = true;
    draw();
    const given = await attempt(async () => {
      advice = await link.ask("advice", only);
    });
    if (only.aborted) return;
    $("retry").hidden = given;
    draw();
  }

  /** An answer is a new shot, or takes the place of the doubted one. */
  async function send(body) {
    const before = own;
    const old = own?.old;
    own = null;
    sending += 1;
    const sent = link.move(() =>
      old ? { do: "correct", old, ...body } : { do: "record", ...body },
    );
    draw();
    const made = await sent;
    sending -= 1;
    if (signal.aborted) return made;
    if (!made) own ??= before;
    draw();
    return made;
  }

  function answer(exit) {
    if (entry()) send({ shot: [entry(), exit] });
    else complain(say("no_entry"));
  }

  function doubt(shot) {
    own = shot && { port: shot.entry, old: pairOf(shot) };
    draw();
    $("verdict").focus({ preventScroll: true });
    for (const id of ["board", "asking"]) $(id).scrollIntoView({ block: "nearest" });
  }

  link.onchange = ({ position, shots }) => {
    if (link.game.shots.length > shots.length) speak(link.game.shots.at(-1).text);
    if (link.game.position === position) draw();
    else advise();
  };
  $("entry").append(...link.game.ports.map((_, i) => html("option", {}, `${i + 1}`)));
  $("entry").onchange = () => {
    own = { ...own, port: Number($("entry").value) };
    draw();
  };
  $("typing").onsubmit = async (event) => {
    event.preventDefault();
    const field = $("typed");
    const text = field.value;
    field.value = "";
    if (!(await send({ text, port: entry() ?? undefined }))) field.value ||= text;
  };
  onClick("absorbed", () => answer(null));
  onClick("reflected", () => answer(entry()));
  onClick("remove", () => send({ do: "remove" }));
  onClick("keep", () => doubt(null));
  onEscape(() => own && doubt(null), signal);
  onRetry(advise);
  onClick("take-back", () => link.move(() => ({ do: "take_back" })));
  onClick("download", () => downloadReport(link, "solution"));
  onClick("new", () =>
    chooseBox("assist", boxOf(link.game), async (box, only) => {
      await start("assist", box, only);
      remember("box", box);
    }),
  );
  advise();
}
