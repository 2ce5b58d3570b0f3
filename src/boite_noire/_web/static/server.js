// Requests, what is shown while they are slow, and what is shown when they fail.

import { $, say, setup } from "./dom.js";

/** The status of a question about a position that the game has left. */
export const OVERTAKEN = 409;
const SHOW_AFTER = 350;
const KNOCK_EVERY = 1000;
const waiting = new Set();
let lost = false;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Once the server answers again, the window gets a "back" event. */
async function awaitServer() {
  if (lost) return;
  lost = true;
  while (lost) {
    await new Promise((wake) => setTimeout(wake, KNOCK_EVERY));
    lost = !(await fetch("/api/setup").catch(() => null))?.ok;
  }
  if ($("notice").textContent === say("offline")) complain("");
  const refused = $("settings").querySelector(".refused");
  if (refused.textContent === say("offline")) refused.textContent = "";
  dispatchEvent(new Event("back"));
}

export async function call(path, body, signal, lang = setup.lang) {
  const post = { method: "POST", headers: { "content-type": "application/json" } };
  const options = body ? { ...post, body: JSON.stringify(body), signal } : { signal };
  let response;
  let data;
  try {
    response = await fetch(`/api/${path}?lang=${encodeURIComponent(lang)}`, options);
    data = await response.json();
  } catch {
    signal?.throwIfAborted();
    if (response && !response.ok) throw new Refusal(say("failed", { status: response.status }));
    awaitServer();
    throw new Refusal(say("offline"));
  }
  signal?.throwIfAborted();
  if (!response.ok) throw new Refusal(data.error, response.status);
  return data;
}

/** A call that may be slow. The server stops working on it as soon as it is aborted. */
export async function think(path, body, signal, game) {
  const stopper = new AbortController();
  const started = Date.now();
  const showProgress = async () => {
    const report = game && (await call(`games/${game}/progress`).catch(() => null));
    if (!waiting.has(stopper)) return;
    const work = report?.work?.[0];
    const seconds = Math.round((Date.now() - started) / 1000);
    $("stage").textContent = say("seconds", { stage: work?.stage ?? say("thinking"), seconds });
    const bar = $("work").querySelector("progress");
    if (work?.done) bar.value = work.done;
    else bar.removeAttribute("value");
    $("work").hidden = false;
  };
  const timer = setInterval(showProgress, SHOW_AFTER);
  waiting.add(stopper);
  try {
    return await call(path, body, AbortSignal.any([stopper.signal, signal]));
  } finally {
    clearInterval(timer);
    waiting.delete(stopper);
    if (!waiting.size) $("work").hidden = true;
  }
}

export function stopThinking() {
  for (const stopper of waiting) stopper.abort();
}

export function complain(text) {
  $("trouble").hidden = !text;
  $("notice").textContent = text ? text[0].toUpperCase() + text.slice(1) : "";
}

/** Run an action, and show its refusal. One that is stopped or overtaken has nothing to say. */
export async function attempt(action) {
  try {
    await action();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal) && error.name !== "AbortError") throw error;
    if (error instanceof Refusal && error.status !== OVERTAKEN) complain(error.message);
    return false;
  }
}

/** Returns a function that runs actions in turn, so that quick clicks keep their order. */
export function queue() {
  let last = Promise.resolve();
  return (action) => {
    const turn = () => attempt(action);
    last = last.then(turn, turn);
    return last;
  };
}

/** Returns a function that gives a fresh signal and aborts the one that it gave before. */
export function latestOnly(signal) {
  let current = new AbortController();
  return () => {
    current.abort();
    current = new AbortController();
    return AbortSignal.any([current.signal, signal]);
  };
}
