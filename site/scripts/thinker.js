// Slow work, in a worker of its own, for as long as the page still waits for it.

import { Refusal, say } from "./dom.js";
import { part, shareReceived } from "./downloads.js";
import { Python } from "./python.js";
import { filesNow, withFiles } from "./shelf.js";

const OUT_OF_MEMORY = 507;
/** Milliseconds that work has to stop by itself, before its worker is ended. */
const GRACE = 4000;
const REPORT_EVERY = 200;

export const thinker = new Python({ numpy: ["boite_noire._web.questions"] });
const line = [];
let current = null;

/** The promise's outcome, unless the signal comes first. */
function until(signal, promise) {
  return new Promise((resolve, reject) => {
    promise.then(resolve, reject);
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}

async function loading(name, promise, signal, onprogress) {
  const report = () => onprogress({ stage: say("site.loading"), done: shareReceived([name]) % 1 });
  const timer = setInterval(report, REPORT_EVERY);
  try {
    await until(signal, promise);
  } finally {
    clearInterval(timer);
    onprogress({});
  }
}

async function stoppable(message, signal, onprogress) {
  signal.throwIfAborted();
  const wanted = URL.createObjectURL(new Blob([]));
  let timer;
  const stop = () => {
    URL.revokeObjectURL(wanted);
    timer = setTimeout(() => thinker.end(signal.reason), GRACE);
  };
  signal.addEventListener("abort", stop);
  try {
    return await thinker.do({ ...message, wanted }, onprogress);
  } finally {
    signal.removeEventListener("abort", stop);
    clearTimeout(timer);
    URL.revokeObjectURL(wanted);
  }
}

/** Work that finds a part missing is done again once it has come. */
async function work(request, signal, onprogress) {
  await loading("numpy", thinker.ready(), signal, onprogress);
  for (;;) {
    const message = { job: "ask", request, files: await filesNow() };
    const reply = await stoppable(message, signal, onprogress);
    if (reply.status === OUT_OF_MEMORY) {
      thinker.end();
      throw new Refusal(say("site.memory"));
    }
    signal.throwIfAborted();
    if (reply.slow) return withFiles((files) => thinker.do({ job: "keep", files }));
    if (!reply.needs) return reply;
    await loading(reply.needs, part(reply.needs), signal, onprogress);
    await thinker.add(reply.needs);
  }
}

/** The least patient job goes first. One that gives way to it starts again afterwards. */
async function advance() {
  line.sort((one, other) => one.patience - other.patience);
  if (current?.patience > line[0]?.patience) current.yielding.abort();
  if (current || !line.length) return;
  const job = { ...line.shift(), yielding: new AbortController() };
  current = job;
  try {
    job.signal.throwIfAborted();
    const either = AbortSignal.any([job.signal, job.yielding.signal]);
    job.resolve(await work(job.request, either, job.onprogress));
  } catch (error) {
    if (job.yielding.signal.aborted && !job.signal.aborted) line.push(job);
    else job.reject(error);
  }
  current = null;
  advance();
}

export function thought(request, options) {
  const { signal = new AbortController().signal, onprogress = () => {}, patience = 0 } = options;
  const done = new Promise((resolve, reject) => {
    line.push({ request, signal, onprogress, patience, resolve, reject });
  });
  advance();
  return until(signal, done);
}
