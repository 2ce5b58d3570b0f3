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

/** A host's own policy may forbid it. Work that is stopped then ends with its worker. */
const CAN_ASK = isWanted(URL.createObjectURL(new Blob([])));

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
    worker.arrived(name);
    await unpack(blob);
    python.runPython("import importlib; importlib.invalidate_caches()");
    for (const module of modules) python.runPython(`import ${module}`);
  },

  ask({ request, changes, wanted }) {
    const look = (stage, done) => {
      postMessage({ progress: { stage, done } });
      return !CAN_ASK || isWanted(wanted);
    };
    return worker.ask(JSON.stringify(request), changes, wanted && look);
  },

  keep: ({ changes }) => worker.keep(changes),
};

self.onmessage = async ({ data }) => {
  try {
    postMessage({ reply: (await jobs[data.job](data)) ?? "{}", heap: heap() });
  } catch (error) {
    fail(error);
  }
};
