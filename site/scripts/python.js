// The page's hold on one worker: starting it, giving it parts, and replacing it when it fails.

import { Refusal, say } from "./dom.js";
import { notFetched, part } from "./downloads.js";
import { parts } from "./release.js";

export const RUNTIME = ["wasm", "stdlib", "boite_noire"];
const MOST_MEMORY = (matchMedia("(pointer: coarse)").matches ? 350 : 1500) * 2 ** 20;

function refusalFor({ failed, details }) {
  if (failed === "CompileError") return new Refusal(say("site.too_old"));
  if (/RangeError|MemoryError|out of memory|bad_alloc|OOM/.test(`${failed} ${details}`)) {
    return new Refusal(say("site.memory"));
  }
  console.error(details);
  return new Refusal(say("site.failed"));
}

/** It does one job at a time, which its users see to. */
export class Python {
  /** The bytes of its heap, which never shrinks. */
  heap = 0;
  #worker = null;
  #started = null;
  #waiting = null;
  #first;
  #lent = new Map();

  /** `first` names the parts that it starts with, each with the modules to import at once. */
  constructor(first = {}) {
    this.#first = first;
  }

  ready() {
    this.#started ??= this.#start().catch((error) => {
      this.end();
      throw error;
    });
    return this.#started;
  }

  async #start() {
    const names = [...RUNTIME, ...Object.keys(this.#first)];
    const [wasm, stdlib, boite_noire] = await Promise.all(names.map(part));
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onerror = (event) =>
      this.end(event.message ? refusalFor({ details: event.message }) : notFetched());
    this.#worker.onmessage = ({ data }) => {
      if (data.progress) this.#waiting?.onprogress?.(data.progress);
      else if (data.failed) this.end(refusalFor(data));
      else {
        this.heap = data.heap;
        this.#waiting?.resolve(JSON.parse(data.reply));
      }
    };
    const absent = Object.keys(parts).filter((name) => !RUNTIME.includes(name));
    await this.do({ job: "start", wasm, stdlib, boite_noire, absent, mostMemory: MOST_MEMORY });
    for (const [name, modules] of Object.entries(this.#first)) await this.add(name, modules);
  }

  async add(name, modules = []) {
    await this.do({ job: "add", name, blob: await part(name), modules });
  }

  do({ files, ...message }, onprogress) {
    return new Promise((resolve, reject) => {
      if (!this.#worker) throw new Refusal(say("site.failed"));
      this.#waiting = { resolve, reject, onprogress };
      this.#worker.postMessage({ ...message, changes: files && this.#lend(files) });
    });
  }

  /** Only what the worker has not seen, so that a move costs the same with a thousand games. */
  #lend(files) {
    const names = new Set([...this.#lent.keys(), ...files.keys()]);
    const changed = [...names].filter((name) => files.get(name) !== this.#lent.get(name));
    this.#lent = files;
    return JSON.stringify(changed.map((name) => [name, files.get(name) ?? null]));
  }

  /** The next `ready` starts another worker. */
  end(reason) {
    this.#worker?.terminate();
    this.#waiting?.reject(reason);
    this.#worker = this.#started = this.#waiting = null;
    this.#lent = new Map();
  }
}
