// The box is elsewhere: a person enters its answers, and is told where to fire.

import { Board, piecesOf } from "./board.js";
import { $, allow, download, html, onClick, say, setup, speak } from "./dom.js";
import { boxOf, open, start } from "./games.js";
import { listShots, mapLegend, provenPieces } from "./parts.js";
import { attempt, latestOnly, queue, Refusal } from "./server.js";
import { chooseBox } from "./settings.js";

async function base64Of(file) {
  if (file.size > setup.largest_file) {
    throw new Refusal(say("file_large", { most: setup.largest_file / 1000 }));
  }
  const octets = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(octets, (octet) => String.fromCharCode(octet)).join(""));
}

export async function assist(id, signal) {
  const link = await open("assist", id, signal);
  const inTurn = queue();
  const adviceSignal = latestOnly(signal);
  let game = link.game;
  let analysis = null;

  const entry = () => Number($("entry").value);
  const board = new Board({ port: (exit) => answer(exit) }, signal);

  function draw() {
    const done = analysis?.done;
    const waiting = $("retry").hidden ? `${say("thinking")}…` : say("stopped");
    listShots(board, game.shots);
    board.show({
      box: game,
      shots: game.shots,
      advised: done ? null : entry(),
      chances: done ? null : analysis,
      pieces: done ? piecesOf({ ball: analysis.guess }) : provenPieces(analysis),
    });
    $("box").textContent = game.description;
    $("legend").textContent = done ? "" : mapLegend(analysis);
    $("verdict").hidden = false;
    $("verdict").textContent =
      done ?? (analysis ? say("fire_at", { port: analysis.next, side: analysis.side }) : waiting);
    $("verdict").classList.toggle("won", Boolean(done));
    $("count").textContent = analysis?.count ?? "";
    $("why").textContent = done ? "" : (analysis?.why ?? "");
    $("asking").hidden = Boolean(done);
    $("download").hidden = !done;
    allow("take-back", game.shots.length > 0);
    allow("absorbed", entry() > 0);
    allow("reflected", entry() > 0);
  }

  async function advise() {
    const only = adviceSignal();
    analysis = null;
    // Until there is advice, a second click must not answer for the same port.
    $("entry").value = "";
    $("retry").hidden = true;
    draw();
    const given = await attempt(async () => {
      analysis = await link.ask({ ask: "chances" }, only);
      $("entry").value ||= analysis.next;
      draw();
    });
    if (given || only.aborted) return;
    $("retry").hidden = false;
    draw();
  }

  async function record(body) {
    game = (await link.ask({ ask: "record", ...body })).game;
    speak(game.shots.at(-1).text);
    advise();
  }

  function answer(exit) {
    const port = entry();
    if (port && !analysis?.done) inTurn(() => record({ shot: [port, exit] }));
  }

  function load(file) {
    if (!file) return;
    inTurn(async () =>
      start("assist", { ...boxOf(game), assist: true, file: await base64Of(file) }, signal),
    );
  }

  $("entry").append(...game.ports.map((_, i) => html("option", {}, `${i + 1}`)));
  $("entry").onchange = draw;
  $("typing").onsubmit = (event) => {
    event.preventDefault();
    const [text, port] = [$("typed").value, entry()];
    inTurn(async () => {
      await record(port ? { text, port } : { text });
      $("typed").value = "";
    });
  };
  $("file").onchange = () => {
    load($("file").files[0]);
    $("file").value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  const drop = (event) => {
    event.preventDefault();
    load(event.dataTransfer.files[0]);
  };
  addEventListener("drop", drop, { signal });
  onClick("absorbed", () => answer(null));
  onClick("reflected", () => answer(entry()));
  onClick("retry", advise);
  onClick("take-back", () =>
    inTurn(async () => {
      game = (await link.move({ do: "take_back" })).game;
      advise();
    }),
  );
  onClick("download", () =>
    attempt(async () => download((await link.ask({ ask: "solution" })).report)),
  );
  onClick("new", () =>
    chooseBox("assist", boxOf(game), (box, only) =>
      start("assist", { ...box, assist: true }, only),
    ),
  );
  advise();
}
