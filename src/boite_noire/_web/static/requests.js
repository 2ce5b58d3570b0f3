// Requests, what is shown while they are slow, and what is shown when they fail.

import { $, complain, Refusal, say, setup } from "./dom.js";
import { send } from "./transport.js";

/** The status of a question about a position that the game has left. */
export const OVERTAKEN = 409;
const SHOW_AFTER = 350;
const waiting = new Set();

const isExpected = (error) => error instanceof Refusal || error.name === "AbortError";

/** Where only one thing can be thought of at a time, work gives way to any with less `patience`. */
export async function call(path, body, signal, { lang = setup.lang, ...more } = {}) {
  const { status, data } = await send(path, body, lang, { signal, ...more });
  signal?.throwIfAborted();
  if (status >= 400) throw new Refusal(data.error, status);
  return data;
}

/** A call that may be slow. The work on it stops as soon as it is aborted. */
export async function think(path, body, signal, patience = 0) {
  const stopper = new AbortController();
  const started = Date.now();
  let work = {};
  const showProgress = () => {
    const seconds = Math.round((Date.now() - started) / 1000);
    $("stage").textContent = say("seconds", { stage: work.stage ?? say("thinking"), seconds });
    const bar = $("work").querySelector("progress");
    if (work.done) bar.value = work.done;
    else bar.removeAttribute("value");
    $("work").hidden = false;
  };
  const onprogress = (news) => {
    work = news;
  };
  const timer = setInterval(showProgress, SHOW_AFTER);
  waiting.add(stopper);
  try {
    const either = AbortSignal.any([stopper.signal, signal]);
    return await call(path, body, either, { onprogress, patience });
  } finally {
    clearInterval(timer);
    waiting.delete(stopper);
    if (!waiting.size) $("work").hidden = true;
  }
}

/** Work that nobody waits for. It gives way to any other, and whoever needs it meets its refusal. */
export const quietly = (path, body, signal) =>
  call(path, body, signal, { patience: 2 }).catch((error) => {
    if (!isExpected(error)) throw error;
  });

export function stopThinking() {
  for (const stopper of waiting) stopper.abort();
}

/** Run an action, and show its refusal. One that is stopped or overtaken has nothing to say. */
export async function attempt(action) {
  try {
    await action();
    return true;
  } catch (error) {
    if (!isExpected(error)) throw error;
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
