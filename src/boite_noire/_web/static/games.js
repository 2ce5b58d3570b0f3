// Opening the game that an address names, starting a new one, and listing the recent ones.

import { $, complain, download, html, recall, remember, say, setup } from "./dom.js";
import { attempt, call, OVERTAKEN, queue, think } from "./requests.js";

/** The click that wakes a window must meet the game that the window was showing. */
const CATCH_UP_AFTER = 400;

export const boxOf = (scene) => ({
  rules: scene.rules,
  size: scene.size.join("x"),
  balls: scene.balls,
});

const kindOf = (view) => ({ assist: view === "assist", watch: view === "watch" });

/** Start a game and go to it. */
export async function start(view, request, signal) {
  const { id } = await think("games", { ...request, ...kindOf(view) }, signal);
  location.hash = `${view}/${id}`;
}

/** A view's copy of a stored game. `onchange(before)` is told whenever it changes. */
class Link {
  inTurn = queue();
  onchange = () => {};
  withEachMove = () => ({});

  constructor(game, signal) {
    this.game = game;
    this.signal = signal;
    this.path = `games/${game.id}`;
    const catchUp = () => setTimeout(() => this.refresh(), CATCH_UP_AFTER);
    addEventListener("focus", catchUp, { signal });
    addEventListener("back", () => this.refresh(), { signal });
  }

  #take({ game }) {
    const before = this.game;
    this.game = game;
    if (JSON.stringify(game) !== JSON.stringify(before)) this.onchange(before);
  }

  refresh() {
    return this.inTurn(async () => this.#take(await call(this.path, null, this.signal)));
  }

  /** `plan` runs once the earlier moves are made, and gives this one, if there is still one. */
  move(plan) {
    complain("");
    return this.inTurn(async () => {
      const body = plan();
      if (!body) return;
      const request = { ...body, ...this.withEachMove(), seen: this.game.version };
      try {
        this.#take(await call(`${this.path}/moves`, request, this.signal));
      } catch (error) {
        // A refusal may mean that another window has played.
        if (error.status) this.refresh();
        throw error;
      }
    });
  }

  /** The reply holds the `position` that it is true of. */
  async ask(ask, signal = this.signal, more = {}) {
    const { position: seen } = this.game;
    try {
      return {
        position: seen,
        ...(await think(
          `${this.path}/questions`,
          { ask, seen, ...more },
          signal,
          ask === "review" ? 1 : 0,
        )),
      };
    } catch (error) {
      if (error.status === OVERTAKEN) await this.refresh();
      throw error;
    }
  }

  /** A reply, or null if the game has moved on since. */
  current(reply) {
    return reply?.position === this.game.position ? reply : null;
  }
}

/** The game of the address, else this view's last one, else a new one. */
export async function open(view, id, signal) {
  const { assist } = kindOf(view);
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
  if (game?.assist !== assist) game = await load((await call("games", kindOf(view), signal)).id);
  remember(view, game.id);
  history.replaceState(null, "", `#${view}/${game.id}`);
  $("keep-game").hidden = false;
  $("keep-game").onclick = () =>
    attempt(async () => {
      download((await call(`games/${game.id}/file`, null, signal)).text, `${game.id}.json`);
    });
  return new Link(game, signal);
}

export function listRecent(signal) {
  const item = ({ id, view, title, description, rays, over, changed }) => {
    const style = { dateStyle: "medium", timeStyle: "short" };
    const time = new Date(1000 * changed).toLocaleString(setup.lang, style);
    const state = title
      ? say(over ? "puzzle_over" : "was_begun")
      : say(over ? "recent_over" : "recent_open", { n: rays });
    const link = html("a", { href: `#${view}/${id}` }, `${title ?? say(view)} · ${description}`);
    return html("li", {}, link, html("span", { class: "quiet" }, `${state} · ${time}`));
  };
  attempt(async () => {
    const { games } = await call("games", null, signal);
    const others = games.filter(({ id }) => !location.hash.endsWith(id));
    $("recent-games").replaceChildren(...others.sort((a, b) => a.over - b.over).map(item));
    $("recent").hidden = !others.length;
  });
}
