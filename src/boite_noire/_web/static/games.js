// Opening the game that an address names, and starting a new one.

import { recall, remember } from "./dom.js";
import { call, complain, think } from "./server.js";

const DEFAULT_BOX = { rules: "left-turn", size: "8x8", balls: "4" };

export const boxOf = (scene) => ({
  rules: scene.rules,
  size: scene.size.join("x"),
  balls: scene.balls,
});

/** Start a game and go to it. */
export async function start(view, request, signal) {
  const { id } = await think("games", request, signal);
  location.hash = `${view}/${id}`;
}

/** The game of the address, else this view's last one, else a new one. */
export async function open(view, id, signal) {
  const assist = view === "assist";
  const load = async (name) => (await call(`games/${encodeURIComponent(name)}`, null, signal)).game;
  const wanted = id || recall(view);
  let game = null;
  try {
    game = wanted && (await load(wanted));
  } catch (error) {
    if (!error.status) throw error;
    if (id) complain(error.message);
  }
  if (game?.assist !== assist) {
    game = await load((await call("games", { ...DEFAULT_BOX, assist }, signal)).id);
  }
  remember(view, game.id);
  history.replaceState(null, "", `#${view}/${game.id}`);
  return {
    game,
    move: (body) => call(`games/${game.id}/moves`, body, signal),
    ask: (body, only = signal) => think(`games/${game.id}/questions`, body, only, game.id),
  };
}
