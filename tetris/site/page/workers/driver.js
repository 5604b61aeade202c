// In the checker worker: run a class that is compiled with the C++ driver. It stands in for a process.
//
// An instance is as a fork would be: one that crashes, or whose game leaves something behind, is
// replaced. runner/cpp/native/wasm/host.cpp is the driver's own half, and worker/channel.py the player's.
import { ConsoleStdout, Directory, File, OpenFile, PreopenDirectory, WASI, wasi, WASIProcExit } from "@bjorn3/browser_wasi_shim";
import { isStackOverflow, newRun, Silence } from "./silence.js";
import { joined, treeOf } from "./tools.js";

const CLOCK = 0, STACK = 1, MEMORY = 2, DIVISION = 3, OTHER = 4; // the traps, as in host.cpp
const CRASHED = -11;
const TIMEOUT_OFFSET = 24; // within a subscription of WASI's
const NO_MEMORY = "this device has too little memory to spare for the class's games; close other tabs and programs, or use another computer";

class Late extends Error {}

function folderOf(tree) {
  return new Map(Object.entries(tree).map(([name, each]) => [name, each instanceof Uint8Array ? new File(each) : new Directory(folderOf(each))]));
}

// It is at its end from the start.
class NoKeyboard extends OpenFile {
  wasRead = false;

  fd_read(size) {
    this.wasRead = true;
    return super.fd_read(size);
  }
}

export class Program {
  calls = 0;
  #bytes; #module;

  constructor(bytes, files, tell) {
    this.#bytes = bytes;
    this.folder = folderOf(treeOf(files));
    this.tell = tell;
  }

  get module() {
    return (this.#module ??= new WebAssembly.Module(this.#bytes));
  }

  driver() {
    return new Driver(this);
  }
}

class Driver {
  #program;
  #exports = null; // of the instance, unless it has ended
  #stackTop;
  #run; #silence;
  #decoder;
  #hasTrapped = false;
  #keyboard;
  #printed = null; #complained = null; // chunks of the two outputs, if they are kept
  #room = Infinity; // for more of them

  constructor(program) {
    this.#program = program;
  }

  get printed() {
    return joined(this.#printed);
  }

  get complained() {
    return joined(this.#complained);
  }

  get askedForInput() {
    return this.#keyboard.wasRead;
  }

  start(seconds) {
    return this.#running(seconds, () => this.#beginPlaying(), (status) => { this.#run.status = status; });
  }

  obey(line, seconds) {
    const action = () => {
      if (!this.#exports || !this.#withLine(line).canGoOn()) {
        this.#beginPlaying();
        this.#run.replies = ""; // the player has heard its greeting before
        this.#withLine(line);
      }
      this.#exports.obey();
    };
    return this.#running(seconds, action, (status) => this.#hear(`\n{"end":${status}}\n`));
  }

  runTestProgram(argument, seconds, mostBytes) {
    this.#printed = [];
    this.#complained = [];
    this.#room = mostBytes;
    const action = () => {
      this.#instantiate();
      this.#withLine(argument).runTestProgram();
    };
    return this.#running(seconds, action, (status) => { this.#run.status = status; });
  }

  #running(seconds, action, onEnd) {
    const pulse = () => this.#program.tell({ watched: "cpp", calls: this.#program.calls });
    const run = this.#run = newRun();
    this.#silence = new Silence(seconds, pulse);
    pulse();
    try {
      action();
    } catch (error) {
      if (this.#exports) onEnd(this.#statusAfter(error));
      else if (/memory|allocat/i.test(error.message ?? error)) run.problem = NO_MEMORY;
      else throw error;
      this.#exports = null;
    }
    this.#program.tell({ calls: this.#program.calls });
    run.longestSeconds = this.#silence.longestSeconds;
    return run;
  }

  // After a trap, the driver is called once more, to say what happened and where.
  #statusAfter(error) {
    if (error instanceof WASIProcExit) return error.code & 255;
    if (this.#hasTrapped) return CRASHED;
    const kind = this.#kindOf(error);
    this.#hasTrapped = true;
    this.#exports.__stack_pointer.value = this.#stackTop;
    try {
      this.#exports.stopped(kind);
    } catch (next) {
      return this.#statusAfter(next);
    }
    return CRASHED;
  }

  #kindOf(error) {
    if (error instanceof Late) return CLOCK;
    const isOffTheStack = this.#exports.__stack_pointer.value >>> 0 > this.#stackTop; // it has gone below 0
    if (isOffTheStack || isStackOverflow(error)) return STACK;
    if (/zero|unrepresentable|integer overflow/.test(error.message)) return DIVISION;
    return /unreachable/.test(error.message) ? OTHER : MEMORY;
  }

  #beginPlaying() {
    this.#instantiate();
    this.#exports.beginPlaying();
  }

  #instantiate() {
    this.#exports = null;
    this.#hasTrapped = false;
    this.#decoder = new TextDecoder();
    this.#keyboard = new NoKeyboard(new File([]));
    const outputs = [this.#printed, this.#complained].map((chunks) => new ConsoleStdout((bytes) => this.#print(bytes, chunks)));
    const system = new WASI([], [], [this.#keyboard, ...outputs, new PreopenDirectory(".", this.#program.folder)], { debug: false });
    const instance = new WebAssembly.Instance(this.#program.module, {
      wasi_snapshot_preview1: { ...system.wasiImport, poll_oneoff: (...values) => this.#sleep(system, ...values) },
      browser: {
        reply: (start, length) => this.#hear(this.#decoder.decode(this.#bytes(start, length), { stream: true })),
        lookAtClock: () => this.#look(),
      },
    });
    system.initialize(instance);
    this.#exports = instance.exports;
    this.#stackTop = this.#exports.__stack_pointer.value;
    this.#exports.start();
  }

  #bytes(start, length) {
    return new Uint8Array(this.#exports.memory.buffer, start, length);
  }

  #withLine(line) {
    const bytes = new TextEncoder().encode(`${line}\0`);
    this.#bytes(this.#exports.roomForLine(bytes.length), bytes.length).set(bytes);
    return this.#exports;
  }

  #hear(text) {
    this.#run[this.#run.wasLate ? "lateReplies" : "replies"] += text;
    if (!text.startsWith('{"result"')) return;
    this.#program.calls += 1;
    this.#silence.end();
  }

  #print(bytes, chunks) {
    chunks?.push(bytes.slice(0, this.#room));
    this.#room -= bytes.length;
    this.#look(this.#room < 0 ? Infinity : 0);
  }

  #look(slept = 0) {
    if (this.#hasTrapped || !this.#silence.isTooLong(slept)) return;
    this.#run.wasLate = true;
    throw new Late();
  }

  // It counts against the class, but nobody need wait for it.
  #sleep(system, subscription, ...rest) {
    const memory = new DataView(this.#exports.memory.buffer);
    this.#look(Number(wasi.Subscription.read_bytes(memory, subscription).timeout) / 1e6);
    memory.setBigUint64(subscription + TIMEOUT_OFFSET, 0n);
    return system.wasiImport.poll_oneoff(subscription, ...rest);
  }
}
