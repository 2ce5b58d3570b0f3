// The stored files, in the browser's database. Each is its text and the time of its last change.

import { $, say } from "./dom.js";

const FILES = "files";
/** Changes with every write, so that a window knows when another has written. */
const STAMP = ".stamp";
let database = null;
let stamp = null;
let stored = {};
/** What the browser would not store. It is offered again with each write. */
let unsaved = {};
let last = Promise.resolve();

const outcomeOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open("boite-noire", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(FILES);
  const opened = await outcomeOf(request);
  opened.onclose = opened.onversionchange = () => {
    opened.close();
    database = null;
  };
  return opened;
}

async function transaction(mode, work) {
  database ??= await open();
  const current = database.transaction(FILES, mode);
  const ended = new Promise((resolve, reject) => {
    current.oncomplete = resolve;
    current.onabort = () => reject(current.error);
  });
  return (await Promise.all([work(current.objectStore(FILES)), ended]))[0];
}

function warn(error) {
  $("unsaved").hidden = !error;
  $("unsaved").textContent = say(
    error?.name === "QuotaExceededError" ? "site.full" : "site.refused",
  );
}

async function catchUp(files) {
  const now = await outcomeOf(files.get(STAMP));
  if (now === stamp) return;
  const [names, values] = await Promise.all([files.getAllKeys(), files.getAll()].map(outcomeOf));
  stored = Object.fromEntries(names.map((name, i) => [name, values[i]]));
  stamp = now;
}

/** False if another window has written since the files were read. */
async function store(written) {
  const [changes, next] = [{ ...unsaved, ...written }, Math.random()];
  try {
    const made = await transaction("readwrite", async (files) => {
      if ((await outcomeOf(files.get(STAMP))) !== stamp) return false;
      for (const [name, file] of Object.entries({ ...changes, [STAMP]: next })) {
        if (file === null) files.delete(name);
        else files.put(file, name);
      }
      return true;
    });
    if (!made) return false;
    [stored, unsaved, stamp] = [{ ...stored, ...changes }, {}, next];
    warn(null);
  } catch (error) {
    unsaved = changes;
    warn(error ?? {});
  }
  return true;
}

/** The files as they stand. */
async function snapshot() {
  await transaction("readonly", catchUp).catch((error) => warn(error ?? {}));
  const all = Object.entries({ ...stored, ...unsaved });
  return new Map(all.filter(([name, file]) => file && name !== STAMP));
}

/** Lend the files to `use`, and store those that its reply has `written`, all or none. */
export function withFiles(use) {
  const turn = async () => {
    const reply = await use(await snapshot());
    const done = !Object.keys(reply.written ?? {}).length || (await store(reply.written));
    return done ? reply : turn();
  };
  last = last.then(turn, turn);
  return last;
}

/** The files as they stand, for work that writes none. */
export const filesNow = async () => (await withFiles((files) => ({ files }))).files;
