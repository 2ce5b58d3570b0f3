// Carries requests to Python in this browser. One worker makes the moves, and another thinks.

import { $, complain, say } from "./dom.js";
import { part, shareReceived } from "./downloads.js";
import { keepForOffline } from "./offline.js";
import { Python, RUNTIME } from "./python.js";
import { setups } from "./release.js";
import { withFiles } from "./shelf.js";
import { thinker, thought } from "./thinker.js";

export const isPublic = true;

const REPORT_EVERY = 100;
const mover = new Python();
let starting = null;

/** The bytes of both heaps, for the benchmark. */
export const heap = () => mover.heap + thinker.heap;

function report() {
  const done = shareReceived(RUNTIME);
  const bar = $("loading").querySelector("progress");
  const text = `${say(done < 1 ? "site.loading" : "site.starting")}…`;
  // A needless layout takes time from Python on a slow phone.
  if ($("loading-text").textContent === text && done === 1) return;
  $("loading-text").textContent = text;
  if (done < 1) bar.value = done;
  else bar.removeAttribute("value");
  $("loading").hidden = false;
}

async function start() {
  const timer = setInterval(report, REPORT_EVERY);
  try {
    await mover.ready();
  } catch (error) {
    starting = null;
    throw error;
  } finally {
    clearInterval(timer);
    $("loading").hidden = true;
    $("loading-text").textContent = "";
  }
  // Whoever needs the thinker will meet its failure again, and say so.
  thinker.ready().catch(() => {});
  part("numpy").then(keepForOffline, keepForOffline);
}

async function moved(request) {
  const reply = await withFiles(async (files) => {
    await mover.ready();
    return mover.do({ job: "ask", request, files });
  });
  // The thinker has NumPy, and fetches any other part.
  return reply.needs ? { slow: true } : reply;
}

/** As that of the server's `transport.js`, whose place this takes. */
export async function send(path, body, lang, options) {
  if (path === "setup") {
    return { status: 200, data: Object.hasOwn(setups, lang) ? setups[lang] : setups.en };
  }
  // `gate.js` has said why this browser cannot go on.
  if (document.querySelector("[data-notice]:not([hidden])")) await new Promise(() => {});
  starting ??= start();
  await starting;
  options.signal?.throwIfAborted();
  const request = [path, body ?? null, lang];
  const reply = await moved(request);
  return reply.slow ? thought(request, options) : reply;
}

addEventListener("online", () => {
  if ($("notice").textContent === say("site.not_fetched")) complain("");
  dispatchEvent(new Event("back"));
});
