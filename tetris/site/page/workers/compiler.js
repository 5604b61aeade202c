// In the checker worker: fetch the C++ compiler once, keep it, and run it.
// worker/compiler.py has the other half.
import { download, offer } from "./downloads.js";
import { Program } from "./driver.js";
import { isStackOverflow } from "./silence.js";
import { runTool } from "./tools.js";

const LEAST_GIGABYTES = 2; // a browser says how much a device has only roughly, if at all
const TOO_LITTLE_MEMORY = "this device has too little memory to spare for the C++ compiler; close other tabs and programs, or use another computer";
const isOutOfMemory = (words) => /out of memory|allocat(e|ion)/i.test(words);

export class Clang {
  #settings; #tell;
  #tools = null;

  // `tell` gets what the page should know: see `#hear` in python.js.
  constructor(settings, tell) {
    this.#settings = settings;
    this.#tell = tell;
  }

  get isLoaded() {
    return Boolean(this.#tools);
  }

  // Gives the reason if it cannot be done.
  async load() {
    if (navigator.deviceMemory < LEAST_GIGABYTES) return `this device has too little memory for the C++ compiler, which needs ${LEAST_GIGABYTES} GB; use another computer`;
    try {
      await this.#fetchFiles();
      this.#tell({ now: "Starting the compiler…" });
      const tools = await import(this.#settings.script);
      await tools.runLLVM(null, {}, { fetchProgress() {} });
      this.#tools = tools;
      return "";
    } catch (error) {
      if (isOutOfMemory(error.message ?? error)) return TOO_LITTLE_MEMORY;
      await globalThis.caches?.delete(this.#settings.cache).catch(() => {}); // it may be what is damaged
      return `the C++ compiler cannot be fetched (${error.message}); check the connection, and try again`;
    }
  }

  async #fetchFiles() {
    const { files, cache: cacheName } = this.#settings;
    // There is none without https, or in some private windows.
    const cache = await globalThis.caches?.open(cacheName).catch(() => undefined);
    const total = files.reduce((sum, { size }) => sum + size, 0);
    let loaded = 0;
    const onBytes = (count) => {
      loaded += count;
      const now = `Fetching the C++ compiler, once: ${Math.round(loaded / 1e6)} of ${Math.round(total / 1e6)} MB`;
      this.#tell({ now, share: loaded / total });
    };
    await Promise.all(files.map(async ({ name, address, size }) => {
      let packed = await (await cache?.match(address))?.blob();
      if (packed) loaded += size;
      else {
        packed = await download(address, onBytes);
        if (packed.size !== size) throw new Error(`${address} is not whole`);
        await cache?.put(address, new Response(packed)).catch(() => {}); // with no room, it comes again next time
      }
      offer(name, packed.stream().pipeThrough(new DecompressionStream("gzip")));
    }));
  }

  run(command, files) {
    const given = command.toJs();
    if (given[0] === "clang++") this.#tell({ now: given.includes("c++-header") ? "Compiling the headers…" : "Compiling…", watched: "compiler" });
    const { crash, ...result } = runTool(this.#tools, given, files.toJs());
    this.#tell({});
    return { ...result, problem: crash ? problemOf(crash, result.said) : "" };
  }

  program(module, files) {
    return new Program(module.toJs(), files.toJs(), this.#tell);
  }
}

function problemOf(crash, said) {
  if (isStackOverflow(crash)) return "this code is nested too deeply for the compiler in a browser; use `tetris check`";
  if (isOutOfMemory(`${crash.message ?? crash} ${said.slice(-300)}`)) return TOO_LITTLE_MEMORY;
  return `the browser's compiler crashes on this code (${crash.message}); use \`tetris check\``;
}
