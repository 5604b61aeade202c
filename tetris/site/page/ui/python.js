// The page's end of a worker: ask it, show that it is busy, and stop it.
import { byId, settings } from "./settings.js";

const absolute = (path) => new URL(path, location).href;

export class Stopped extends Error {}

// `watched` is what gave no sign of life: "python", "cpp" or "compiler".
export class Stuck extends Error {
  constructor(watched) {
    super(watched === "compiler" ? "The compiler takes too long, and had to be stopped." : "The class hangs, and had to be stopped.");
    this.watched = watched;
  }
}

// Where the worker finds it, and where it keeps it. offline.js clears away the caches of older ones.
function compilerSettings({ script, files, version }) {
  return {
    script: absolute(script),
    files: files.map((file) => ({ ...file, address: absolute(file.path) })),
    cache: `dynamic-tetris ${absolute(".")} compiler ${version}`,
  };
}

class Python {
  hasStarted = false;
  #role; #line;
  #worker = null;
  #queue = Promise.resolve();
  #pending = null; // the request that the worker has
  #stops = 0;

  constructor(role) {
    this.#role = role;
    this.#line = byId(`${role}-activity`);
    this.#line.querySelector("button").onclick = () => this.stop();
  }

  // `doing` is shown meanwhile. A refusal is thrown with Python's own message.
  ask(name, values, doing) {
    const stops = this.#stops;
    const answered = this.#queue.then(async () => {
      if (stops !== this.#stops) throw new Stopped("Stopped.");
      if (!this.#worker) await this.#start();
      return name && this.#send(name, values, doing);
    });
    this.#queue = answered.catch(() => {});
    return answered;
  }

  warmUp() {
    return this.ask(null);
  }

  // What is waiting is dropped too. The next request gets a new worker.
  stop(reason = "Stopped.") {
    this.#stops += 1;
    this.#end(new Stopped(reason));
  }

  async #start() {
    const { paths, sizes, memoryBytes, language } = settings, compiler = settings.compiler && compilerSettings(settings.compiler);
    const addresses = Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, absolute(path)]));
    this.#worker = new Worker(addresses["worker.js"], { type: "module" });
    this.#worker.onmessage = ({ data }) => (typeof data === "string" ? this.#watch(data) : this.#hear(data));
    this.#worker.onerror = (event) => this.#end(new Error(event.message ?? "its script cannot be fetched"));
    try {
      await this.#send("start", { role: this.#role, addresses, sizes, memoryBytes, language, compiler }, this.#line.dataset.starting);
      this.hasStarted = true;
    } catch (error) {
      if (error instanceof Stopped) throw error;
      throw new Error(`Python cannot start here. Check the connection, and reload the page. (${error.message})`, { cause: error });
    }
  }

  #send(name, values, doing) {
    return new Promise((resolve, reject) => {
      // Ticks are counted, not time, so a computer that sleeps does not make a class look stuck.
      const watchdog = setInterval(() => {
        const pending = this.#pending, { watched } = pending;
        const most = watched === "compiler" ? settings.compileSeconds : settings.stuckSeconds;
        if (watched && ++pending.silentSeconds > most) this.#end(new Stuck(watched));
      }, 1000);
      this.#pending = { resolve, reject, doing, watchdog, silentSeconds: 0 };
      this.#show(doing);
      this.#worker.postMessage({ name, values });
    });
  }

  // A worker names what runs now, if that may hang. Each word is a sign of life too.
  #watch(watched) {
    Object.assign(this.#pending, { watched, silentSeconds: 0 });
  }

  // Until its `answer`, it tells what it does `now`, what `share` of that is done, and how many `calls` it has made.
  #hear({ answer, now, share, calls }) {
    if (!answer) {
      const words = now ?? this.#pending.doing;
      this.#show(calls ? `${words} ${calls.toLocaleString("en")} calls made` : words, share);
      return;
    }
    const { resolve, reject } = this.#finish();
    if (answer.isSpent) this.#end();
    if (answer.failure) reject(new Error(`The page itself has failed: ${answer.failure.split("\n").pop()}`));
    else if (answer.refusal) reject(new Error(answer.refusal));
    else resolve(answer.result);
    if (answer.failure) console.warn(answer.failure);
  }

  #finish() {
    const pending = this.#pending;
    clearInterval(pending?.watchdog);
    this.#pending = null;
    this.#line.hidden = true;
    return pending;
  }

  #end(reason) {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = null;
    this.hasStarted = false;
    this.#finish()?.reject(reason);
  }

  #show(words, share) {
    const bar = this.#line.querySelector("progress");
    this.#line.hidden = false;
    this.#line.querySelector("span").textContent = words;
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  }
}

export const board = new Python("board"), checker = new Python("checker");
