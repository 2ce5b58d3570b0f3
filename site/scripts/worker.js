// Python in a web worker. Each message names one of the `jobs`, and gets one answer.

import { loadPyodide } from "./pyodide.js";
import createPyodideModule from "./pyodide-asm.js";
import { lock } from "./pyodide-lock.js";

const PAGE_BYTES = 65536;
const START = `
import gc, sys
gc.set_threshold(200_000)
from boite_noire._web.worker import Worker
def start(absent):
    worker = Worker(absent)
    sys.addaudithook(worker.audit)
    gc.freeze()
    gc.set_threshold(10_000)
    return worker
start`;
let python;
let worker;
let heap;

const fail = (error) => postMessage({ failed: error.name, details: `${error.stack ?? error}` });

async function unpack(blob) {
  python.unpackArchive(await blob.arrayBuffer(), "zip", { extractDir: python._api.sitePackages });
}

/** Without special headers, no memory can be shared. But a revoked address is seen at once. */
function isWanted(address) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/** A phone ends a tab that grows too large. Python, refused memory, only raises MemoryError. */
function limitMemory(most) {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * PAGE_BYTES > most) throw new RangeError("memory");
    return grow.call(this, pages);
  };
}

const jobs = {
  async start({ wasm, stdlib, boite_noire, absent, mostMemory }) {
    const unzipped = wasm.stream().pipeThrough(new DecompressionStream("gzip"));
    const module = await WebAssembly.compile(await new Response(unzipped).arrayBuffer());
    // Pyodide would fetch these two by itself, and wait for ever if the first one failed.
    globalThis.fetch = async (url) => new Response(`${url}`.endsWith(".zip") ? stdlib : "");
    WebAssembly.instantiateStreaming = (_, imports) =>
      WebAssembly.instantiate(module, imports).then((instance) => ({ module, instance }), fail);
    limitMemory(mostMemory);
    const indexURL = new URL(".", import.meta.url).href;
    python = await loadPyodide({ indexURL, createPyodideModule, lockFileContents: lock });
    heap = () => python._module.HEAPU8.length;
    await unpack(boite_noire);
    worker = python.runPython(START)(JSON.stringify(absent));
  },

  async add({ name, blob, modules }) {
    await unpack(blob);
    worker.arrived(name);
    python.runPython("import importlib; importlib.invalidate_caches()");
    for (const module of modules) python.runPython(`import ${module}`);
  },

  ask({ request, files, wanted }) {
    const look = (stage, done) => {
      postMessage({ progress: { stage, done } });
      return isWanted(wanted);
    };
    return worker.ask(JSON.stringify(request), files, wanted && look);
  },

  keep: ({ files }) => worker.keep(files),
};

self.onmessage = async ({ data }) => {
  try {
    postMessage({ reply: (await jobs[data.job](data)) ?? "{}", heap: heap() });
  } catch (error) {
    fail(error);
  }
};
