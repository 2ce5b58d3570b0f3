// A file that is dropped on any view, or chosen: a saved game, a report, shots or a board.

import { complain, Refusal, recall, say, setup } from "./dom.js";
import { attempt, think } from "./requests.js";

async function base64Of(file, isFolder) {
  if (!isFolder && file.size > setup.largest_file) {
    throw new Refusal(say("file_large", { most: setup.largest_file / 1000 }));
  }
  const data = !isFolder && (await file.arrayBuffer().catch(() => null));
  if (!data) throw new Refusal(say("file_unreadable", { name: file.name }));
  return btoa(Array.from(new Uint8Array(data), (octet) => String.fromCharCode(octet)).join(""));
}

/** What the file leaves unsaid comes from the box last chosen by hand, never from another file. */
export async function openRead(file, signal) {
  const { view, id } = await think("files", { ...recall("box"), ...file }, signal);
  const [state, place] = id ? [null, `#${view}/${id}`] : [{ file }, `#${view}`];
  // A report stays under the rules that the address names.
  if (location.hash.startsWith(place)) history.replaceState(state, "");
  else history.pushState(state, "", place);
  dispatchEvent(new Event("hashchange"));
}

export function openFile(file, signal, isFolder = false) {
  complain("");
  attempt(async () =>
    openRead({ file: await base64Of(file, isFolder), file_name: file.name }, signal),
  );
}

export function takeDrops(signal) {
  const take = (event) => {
    const { types, files, items } = event.dataTransfer;
    if (!types.includes("Files")) return;
    event.preventDefault();
    if (event.type !== "drop" || !files.length) return;
    if (files.length > 1) complain(say("one_file"));
    else
      openFile(
        files[0],
        signal,
        [...items].some((item) => item.webkitGetAsEntry()?.isDirectory),
      );
  };
  addEventListener("dragover", take, { signal });
  addEventListener("drop", take, { signal });
}
