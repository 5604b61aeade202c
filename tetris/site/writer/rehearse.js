// Under Node.js: run rehearsal.py in Pyodide. The sources come as a zip, and its product goes to standard output.
import { arrayBuffer } from "node:stream/consumers";
import { loadPyodide } from "pyodide";

const OURS = "/lib/tetris-site";
const python = await loadPyodide({ env: { PYTHONPATH: OURS, PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" } });
python.unpackArchive(await arrayBuffer(process.stdin), "zip", { extractDir: OURS });
python.pyimport("importlib").invalidate_caches();
try {
  process.stdout.write(python.pyimport("tetris.site.writer.rehearsal").rehearse().toJs());
} catch (error) {
  console.error(error.message.trim().split("\n").slice(-10).join("\n"));
  process.exitCode = 1;
}
