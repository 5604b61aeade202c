// In a worker: download Pyodide and the bundles of Python once, and make Pythons from them.
// writer/bundles.py says what the bundles hold.
import { parseTarGzip } from "nanotar";
import { download, offer } from "./downloads.js";

export const FIRST = "python-first.bin", LATER = "python-later.bin";
const PYODIDE = ["pyodide.asm.wasm", "pyodide-lock.json"];
const NO_PLACE = "/pyodide/"; // Pyodide asks for its files here, and gets them from memory
const EMPTY_ZIP = `PK\x05\x06${"\0".repeat(18)}`;
const ENVIRONMENT = { PYTHONPATH: "/lib/tetris-site:/lib/python", PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" };

export class Runtime {
  #addresses; #sizes; #onShare;
  #bytes = { wanted: 0, loaded: 0 };
  #pyodide; #files;

  // Everything starts to come at once, and Pyodide is made ready while the bundles are on their way.
  constructor({ addresses, sizes }, bundles, onShare) {
    this.#addresses = addresses;
    this.#sizes = sizes;
    this.#onShare = onShare;
    const scripts = ["pyodide.js", "pyodide.asm.js"].map((name) => import(addresses[name]));
    this.#pyodide = Promise.all([...scripts, ...PYODIDE.map(async (name) => offer(name, await this.#download(name)))]);
    this.#files = Promise.all(bundles.map((name) => this.#bundle(name))).then((files) => files.flat());
  }

  async newPython() {
    const started = this.#pyodide.then(([{ loadPyodide }, { default: createPyodideModule }]) => {
      offer("python_stdlib.zip", EMPTY_ZIP); // the bundles have the standard library
      const fsInit = async (FS) => install(FS, await this.#files);
      return loadPyodide({ indexURL: NO_PLACE, createPyodideModule, env: ENVIRONMENT, jsglobals: {}, fsInit });
    });
    const [python] = await Promise.all([started, this.#files]); // Pyodide would hide why a bundle fails
    return python;
  }

  async add(python, bundle) {
    install(python.FS, await this.#bundle(bundle));
    python.runPython("import importlib; importlib.invalidate_caches()");
  }

  async #bundle(name) {
    return parseTarGzip(await (await this.#download(name)).arrayBuffer());
  }

  #download(name) {
    const bytes = this.#bytes;
    bytes.wanted += this.#sizes[name];
    return download(this.#addresses[name], (count) => this.#onShare((bytes.loaded += count) / bytes.wanted));
  }
}

function install(FS, files) {
  for (const { name, data } of files) {
    FS.mkdirTree(`/lib/${name.slice(0, name.lastIndexOf("/"))}`);
    FS.writeFile(`/lib/${name}`, data ?? "");
  }
}
