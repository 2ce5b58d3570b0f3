// Opening the game that an address names, and starting a new one.

import { recall, remember } from "./dom.js";
import { call, complain, think } from "./server.js";

const DEFAULT_BOX = { rules: "left-turn", size: "8x8", balls: "4" };

export const boxOf = (scene) => ({
  rules: scene.rules,
  size: scene.size.join("x"),
  balls: scene.balls,
});

/** What the server said about the file of the game that is about to open. */
let notes = "";

/** Start a game and go to it. */
export async function start(view, request, signal) {
  const started = await think("games", request, signal);
  notes = started.notes;
  location.hash = `${view}/${started.id}`;
}

const stateOf = ({ shots, marks, ending }) => JSON.stringify([shots.length, marks, ending?.kind]);

/** The game of the address, else this view's last one, else a new one. */
export async function open(view, id, signal) {
  const assist = view === "assist";
  const load = async (name) => (await call(`games/${encodeURIComponent(name)}`, null, signal)).game;
  let game = null;
  for (const name of [id, recall(view)]) {
    if (!name || game?.assist === assist) continue;
    try {
      game = await load(name);
    } catch (error) {
      if (!error.status) throw error;
      if (name === id) complain(error.message);
    }
  }
  if (game?.assist !== assist) {
    game = await load((await call("games", { ...DEFAULT_BOX, assist }, signal)).id);
  }
  if (notes) complain(notes);
  notes = "";
  remember(view, game.id);
  history.replaceState(null, "", `#${view}/${game.id}`);

  let seen = stateOf(game);
  let pending = 0;

  /** Another tab may have played. If so, the view is opened afresh. */
  async function catchUp() {
    const before = seen;
    const stored = await load(game.id).catch(() => null);
    if (stored && !pending && seen === before && stateOf(stored) !== seen) {
      dispatchEvent(new Event("hashchange"));
    }
  }

  async function followed(request) {
    pending += 1;
    try {
      const reply = await request;
      if (reply.game) seen = stateOf(reply.game);
      return reply;
    } catch (error) {
      if (error.status) catchUp();
      throw error;
    } finally {
      pending -= 1;
    }
  }

  addEventListener("focus", catchUp, { signal });
  const path = `games/${game.id}`;
  return {
    game,
    move: (body) => followed(call(`${path}/moves`, body, signal)),
    ask: (body, only = signal) => followed(think(`${path}/questions`, body, only, game.id)),
  };
}
