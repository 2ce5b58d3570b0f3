// Runs pack.py in the browser's own Python, since no other can compile for it.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

const work = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(work, "pyodide.mjs")));
const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
python.mountNodeFS("/work", work);
try {
  python.runPython("import runpy; runpy.run_path('/work/pack.py')");
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
