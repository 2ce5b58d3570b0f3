// Carries requests to the server. In the built site, `site/transport.js` takes this file's place.

import { $, complain, Refusal, say } from "./dom.js";

/** Whether a link to this page works on other computers. */
export const isPublic = false;

const KNOCK_EVERY = 1000;
const WATCH_EVERY = 350;
const CLOSING = 503;
let lost = false;

/** Once the server answers again, the window gets a "back" event. */
async function awaitServer() {
  if (lost) return;
  lost = true;
  while (lost) {
    await new Promise((wake) => setTimeout(wake, KNOCK_EVERY));
    lost = !(await fetch("api/setup").catch(() => null))?.ok;
  }
  if ($("notice").textContent === say("offline")) complain("");
  for (const refused of document.querySelectorAll(".refused")) {
    if (refused.textContent === say("offline")) refused.textContent = "";
  }
  dispatchEvent(new Event("back"));
}

function outage() {
  awaitServer();
  return Object.assign(new Refusal(say("offline")), { passing: true });
}

/**
 * Gives the answer's `status` and `data`. The work stops when `signal` is aborted, and meanwhile
 * `onprogress` is told its `stage` and the share that is `done`.
 */
export async function send(path, body, lang, { signal, onprogress }) {
  const post = { method: "POST", headers: { "content-type": "application/json" } };
  const options = body ? { ...post, body: JSON.stringify(body), signal } : { signal };
  const watch = async () => {
    const report = await send(path.replace(/\w+$/, "progress"), null, lang, {}).catch(() => null);
    if (report?.data.work?.length) onprogress(report.data.work[0]);
  };
  const timer = onprogress && path.endsWith("/questions") && setInterval(watch, WATCH_EVERY);
  let response;
  let data;
  try {
    response = await fetch(`api/${path}?lang=${encodeURIComponent(lang)}`, options);
    data = await response.json();
  } catch {
    signal?.throwIfAborted();
    if (response && !response.ok) throw new Refusal(say("failed", { status: response.status }));
    throw outage();
  } finally {
    clearInterval(timer);
  }
  if (response.status === CLOSING) throw outage();
  return { status: response.status, data };
}
