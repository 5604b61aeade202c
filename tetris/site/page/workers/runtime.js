// In a worker: download Pyodide and this package once, and make Pythons from them.
import { download, offer } from "./downloads.js";

const PACKAGE = "/lib/tetris-site";
const NO_PLACE = "/pyodide/"; // Pyodide asks for its files here, and gets them from memory

// Gives a function that makes one more Python, with the package on its path.
export async function pythonMaker({ addresses, sizes }, onShare) {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  const files = {};
  let loaded = 0;
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(addresses["pyodide.js"]),
    import(addresses["pyodide.asm.js"]),
    ...Object.keys(sizes).map(async (name) => {
      const blob = await download(addresses[name], (count) => onShare((loaded += count) / total));
      offer(name, files[name] = await blob.arrayBuffer());
    }),
  ]);

  return async () => {
    const env = { PYTHONPATH: PACKAGE, PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" };
    const python = await loadPyodide({ indexURL: NO_PLACE, createPyodideModule, env, jsglobals: {} });
    python.unpackArchive(files["tetris.zip"], "zip", { extractDir: PACKAGE });
    python.pyimport("importlib").invalidate_caches();
    return python;
  };
}
