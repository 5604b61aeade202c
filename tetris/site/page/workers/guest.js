// In the checker worker: a second Python for the student's code. It stands in for a process.
//
// The judge cannot wait for a new Python to load, so a restart copies this one's memory back as it
// was before any student's code ran. That uses the insides of Pyodide, whose version is pinned.
// worker/channel.py has the other half.
import { isStackOverflow, newRun, Silence } from "./silence.js";

const SIGALRM = 14, CRASHED = -11;
// Recursion through C, as of a property that sets itself, soon overflows the browser's own stack.
// With this limit on Python's it is mostly a RecursionError first, 270 or more calls deep.
const C_STACK = 166_000;
const FILES = "/tmp";

export class Guest {
  #python; #module; #fresh; #stack;
  #receiver; // the address of the Python function that takes requests
  #onPulse;
  #now = null; // the request that is running

  // `onPulse` is told that the guest is alive, and then that it has stopped.
  constructor(python, memoryBytes, onPulse) {
    this.#python = python;
    this.#module = python._module;
    this.#onPulse = onPulse;
    this.calls = 0;
    this.#listenForReplies();
    this.#limitMemory(memoryBytes);
    this.#receiver = python.runPython("from tetris.site.worker.guest import receiver; id(receive := receiver())");
    // Python looks into this buffer every few dozen steps, for the number of a signal.
    python.setInterruptBuffer(Object.defineProperty({}, 0, { get: () => this.#signal(), set() {} }));
    python.FS.mount(python.FS.filesystems.MEMFS, {}, FILES);
    this.#stack = this.#module.stackSave();
    const thread = this.#module._PyThreadState_Get();
    this.#module._PyUnstable_ThreadState_SetStackProtection(thread, this.#stack - C_STACK, C_STACK);
    this.#fresh = this.#module.HEAPU8.slice();
  }

  // Memory is never given back, so a guest that has taken much should be replaced.
  get isSwollen() {
    return this.#module.HEAPU8.length > 4 * this.#fresh.length;
  }

  install(files) {
    const { FS } = this.#python;
    FS.chdir("/");
    FS.unmount(FILES);
    FS.mount(FS.filesystems.MEMFS, {}, FILES);
    for (const [path, bytes] of files.toJs({ dict_converter: (entries) => [...entries] })) {
      FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      FS.writeFile(path, bytes);
    }
    this.calls = 0;
  }

  restart() {
    const { FS } = this.#python;
    this.#module.HEAPU8.set(this.#fresh);
    this.#module.stackRestore(this.#stack);
    for (const stream of FS.streams) if (stream) FS.close(stream);
    for (const mode of ["r", "w", "w"]) FS.open("/dev/null", mode); // standard input, output and error
  }

  run(request, seconds) {
    const run = newRun(), silence = new Silence(seconds, () => this.#onPulse(true));
    this.#now = { run, silence, decoder: new TextDecoder() };
    this.#onPulse(true);
    try {
      if (!this.#hand(request)) run.status = 1;
    } catch (error) { // it has left Python from the middle, so only a restart makes it usable again
      run.status = error.name === "ExitStatus" ? error.status & 255 : CRASHED;
      if (isStackOverflow(error)) {
        run.problem = "its calls go deeper than this browser allows; if that is no endless recursion, use `tetris check`";
      }
    }
    run.longestSeconds = silence.longestSeconds;
    this.#now = null;
    this.#onPulse(false);
    return run;
  }

  // Through Python's C interface: Pyodide's own would keep state outside the memory that is put back.
  #hand(request) {
    const c = this.#module, bytes = c.stringToNewUTF8(request), text = c._PyUnicode_FromString(bytes);
    const result = text && c._PyObject_CallOneArg(this.#receiver, text);
    if (!result) c._PyErr_Print(); // which ends Python, if it is a SystemExit
    c._Py_DecRef(text);
    c._Py_DecRef(result);
    c._free(bytes);
    return result;
  }

  #signal() {
    const now = this.#now;
    if (!now || now.run.wasLate) return 0; // if it ignores the alarm, the pulse stops
    now.run.wasLate = now.silence.isTooLong();
    return now.run.wasLate ? SIGALRM : 0;
  }

  #listenForReplies() {
    const { FS } = this.#python, device = FS.makedev(FS.createDevice.major++, 0);
    FS.registerDevice(device, {
      open(stream) {
        stream.seekable = false;
      },
      write: (stream, memory, start, length) => {
        const now = this.#now, { run } = now;
        const text = now.decoder.decode(memory.slice(start, start + length));
        run[run.wasLate ? "lateReplies" : "replies"] += text;
        now.silence.end();
        if (text.startsWith('{"result"')) this.calls += 1;
        return length;
      },
    });
    FS.mkdev("/dev/replies", device);
  }

  // Python takes a refusal to grow for a MemoryError.
  #limitMemory(most) {
    const { memory } = this.#module, grow = memory.grow.bind(memory);
    memory.grow = (pages) => {
      if (memory.buffer.byteLength + pages * 2 ** 16 > most) throw new RangeError("over the limit");
      try {
        return grow(pages);
      } catch (error) {
        if (this.#now) this.#now.run.problem = "this device has less memory to spare than the checker allows a class";
        throw error;
      }
    };
  }
}
