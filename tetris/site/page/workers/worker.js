// A worker: it starts a Python, and hands it the page's requests one at a time.
import { Clang } from "./compiler.js";
import { Guest } from "./guest.js";
import { FIRST, LATER, Runtime } from "./runtime.js";

const PULSE = 100; // milliseconds
let answer = null; // takes a request's name and arguments, once Python has started

// As `in_bulk` in worker/requests.py has it, one may stand for a text.
function objectOf(entries) {
  const made = Object.fromEntries(entries);
  return made.utf8 ? new TextDecoder().decode(made.utf8) : made;
}

// `suppliers` fetch the parts that Python may say it needs. Each gives the reason if it cannot.
function answering(python, requests, suppliers) {
  const call = python.pyimport("tetris.site.worker.requests").answer;
  return async (name, values) => {
    for (;;) {
      const given = python.toPy(values), answered = call(requests, name, given);
      const plain = answered.toJs({ dict_converter: objectOf, create_pyproxies: false });
      for (const proxy of [given, answered]) proxy.destroy();
      if (!plain.needs) return plain;
      const refusal = await suppliers[plain.needs]();
      if (refusal) return { refusal, isSpent: true };
    }
  };
}

// A check begins and ends a thousand watches a second. Each is told as a bare word, which is cheap.
// What the page shows is told only if it is new, or else a few times a second.
function teller() {
  let last = {}, time = 0;
  return ({ watched = "", ...news }) => {
    const isDue = news.now !== last.now || performance.now() - time > PULSE;
    if (isDue || watched !== last.watched) postMessage(watched);
    last = { ...news, watched };
    if (!isDue) return;
    time = performance.now();
    postMessage(news);
  };
}

async function startPython(downloads, ...bundles) {
  const runtime = new Runtime(downloads, bundles, (share) => postMessage(share < 1 ? { share } : {}));
  const python = await runtime.newPython();
  return { runtime, python, assignment: python.pyimport("tetris.site.worker.starting").start() };
}

async function startBoard(downloads) {
  const { runtime, python, assignment } = await startPython(downloads, FIRST);
  const refusal = (error) => `A part of Python cannot be fetched. Check the connection, and try again. (${error.message})`;
  const modules = () => runtime.add(python, LATER).catch(refusal);
  return answering(python, python.pyimport("tetris.site.worker.board").BoardRequests(assignment), { modules });
}

async function startChecker({ language, memoryBytes, compiler, ...downloads }) {
  const { runtime, python, assignment } = await startPython(downloads, FIRST, LATER);
  const tell = teller(), clang = new Clang(compiler, tell);
  const onPulse = (isRunning) => tell({ watched: isRunning ? "python" : undefined, calls: guest.calls });
  const guest = language === "cpp" ? undefined : new Guest(await runtime.newPython(), memoryBytes, onPulse);
  const requests = python.pyimport("tetris.site.worker.checker").CheckerRequests(assignment, guest, clang);
  const ask = answering(python, requests, { compiler: () => clang.load().then((problem) => problem && `No grade: ${problem}.`) });
  return async (name, values) => {
    const answered = await ask(name, values);
    return { isSpent: guest?.isSwollen, ...answered };
  };
}

async function start(values) {
  answer = await { board: startBoard, checker: startChecker }[values.role](values);
}

onmessage = async ({ data: { name, values } }) => {
  try {
    postMessage({ answer: answer ? await answer(name, values) : { result: await start(values) } });
  } catch (error) {
    postMessage({ answer: { failure: String(error.message ?? error).trim(), isSpent: true } });
  }
};
