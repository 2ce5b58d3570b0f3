// The parts of the site: Python, its libraries and the trees. Each is fetched once, and kept.

import { $, Refusal, say } from "./dom.js";
import { parts } from "./release.js";

export const ROOT = new URL("..", import.meta.url);
/** The one that `sw.js` keeps. A page that is not served over HTTPS has none. */
const cache = Promise.resolve(globalThis.caches?.open(`boite-noire ${ROOT}`)).catch(() => null);
const GONE = 404;
/** Milliseconds of silence after which a download has failed. */
const PATIENCE = 30_000;
const started = new Map();
const received = new Map();

const urlOf = (name) => new URL(parts[name].path, ROOT);

export const bytesOf = (names) => names.reduce((sum, name) => sum + parts[name].bytes, 0);

export const shareReceived = (names) =>
  names.reduce((sum, name) => sum + (received.get(name) ?? 0), 0) / bytesOf(names);

export const kept = async (name) => (await cache)?.match(urlOf(name)).catch(() => null);

export const notFetched = () =>
  Object.assign(new Refusal(say("site.not_fetched")), { passing: true });

async function fetched(name) {
  const silence = new AbortController();
  const wait = () => setTimeout(() => silence.abort(), PATIENCE);
  let timer = wait();
  try {
    const response = await fetch(urlOf(name), { signal: silence.signal });
    // A new release has taken this one's place on the host.
    if (response.status === GONE) $("renewed").hidden = false;
    const [reader, chunks] = [response.body.getReader(), []];
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      received.set(name, received.get(name) + read.value.length);
      clearTimeout(timer);
      timer = wait();
    }
    return new Blob(chunks);
  } finally {
    clearTimeout(timer);
  }
}

async function load(name) {
  received.set(name, 0);
  // A school's filter or a captive portal may answer in the host's place.
  const isWhole = (blob) => blob?.size === parts[name].bytes;
  let blob = await (await kept(name))?.blob().catch(() => null);
  if (!isWhole(blob)) {
    blob = await fetched(name).catch(() => null);
    if (!isWhole(blob)) {
      started.delete(name);
      throw notFetched();
    }
    await (await cache)?.put(urlOf(name), new Response(blob)).catch(() => null);
  }
  received.set(name, blob.size);
  return blob;
}

/** Its contents, as a Blob. */
export function part(name) {
  if (!started.has(name)) started.set(name, load(name));
  return started.get(name);
}
