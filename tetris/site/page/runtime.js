// In a worker: download Pyodide and this package once, and make Pythons from them.
const PACKAGE = "/lib/tetris-site";
const NO_PLACE = "/pyodide/"; // Pyodide asks for its files here, and gets them from memory

async function download(address, onBytes) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} gives status ${response.status}`);
  const chunks = [], reader = response.body.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
    onBytes(read.value.length);
  }
  return new Blob(chunks).arrayBuffer();
}

// Gives a function that makes one more Python, with the package on its path.
export async function pythonMaker({ addresses, sizes }, onShare) {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  const files = {};
  let loaded = 0;
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(addresses["pyodide.js"]),
    import(addresses["pyodide.asm.js"]),
    ...Object.keys(sizes).map(async (name) => {
      files[name] = await download(addresses[name], (count) => onShare((loaded += count) / total));
    }),
  ]);
  // From here on this worker has no network. Nor does it matter what type the server gave a file.
  self.fetch = async (address) => {
    const name = String(address).split("/").pop();
    return new Response(files[name], { headers: { "Content-Type": "application/wasm" } });
  };
  self.WebSocket = self.XMLHttpRequest = undefined;

  return async () => {
    const env = { PYTHONPATH: PACKAGE, PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" };
    const python = await loadPyodide({ indexURL: NO_PLACE, createPyodideModule, env, jsglobals: {} });
    python.unpackArchive(files["tetris.zip"], "zip", { extractDir: PACKAGE });
    python.pyimport("importlib").invalidate_caches();
    return python;
  };
}
