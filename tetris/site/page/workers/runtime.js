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
  #scripts = null;
  #files = [];

  constructor({ addresses, sizes }, onShare) {
    this.#addresses = addresses;
    this.#sizes = sizes;
    this.#onShare = onShare;
  }

  // Pyodide itself comes with the first bundles that are asked for.
  async fetch(...bundles) {
    const names = this.#scripts ? bundles : [...bundles, ...PYODIDE];
    const total = names.reduce((sum, name) => sum + this.#sizes[name], 0);
    let loaded = 0;
    const fetched = async (name) => {
      const blob = await download(this.#addresses[name], (count) => this.#onShare((loaded += count) / total));
      if (bundles.includes(name)) return parseTarGzip(await blob.arrayBuffer());
      offer(name, blob);
      return [];
    };
    this.#scripts ??= Promise.all(["pyodide.js", "pyodide.asm.js"].map((name) => import(this.#addresses[name])));
    const [files] = await Promise.all([Promise.all(names.map(fetched)), this.#scripts]);
    this.#files = files.flat();
  }

  // With the files that were last fetched.
  async newPython() {
    const [{ loadPyodide }, { default: createPyodideModule }] = await this.#scripts;
    offer("python_stdlib.zip", EMPTY_ZIP); // the bundles have the standard library
    const fsInit = async (FS) => this.install(FS);
    return loadPyodide({ indexURL: NO_PLACE, createPyodideModule, env: ENVIRONMENT, jsglobals: {}, fsInit });
  }

  install(FS) {
    for (const { name, data } of this.#files) {
      FS.mkdirTree(`/lib/${name.slice(0, name.lastIndexOf("/"))}`);
      FS.writeFile(`/lib/${name}`, data ?? "");
    }
  }
}
