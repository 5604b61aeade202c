// A worker: it starts a Python, and hands it the page's requests one at a time.
import { Clang } from "./compiler.js";
import { Guest } from "./guest.js";
import { pythonMaker } from "./runtime.js";

const PULSE = 100; // milliseconds
let answer = null; // takes a request's name and arguments, once Python has started

function answering(python, requests) {
  const call = python.pyimport("tetris.site.worker.requests").answer;
  return (name, values) => {
    const given = python.toPy(values), answered = call(requests, name, given);
    const plain = answered.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false });
    for (const proxy of [given, answered]) proxy.destroy();
    return plain;
  };
}

// It tells the page only of a change, or else a few times a second.
function teller() {
  let last = {}, time = 0;
  return (news) => {
    if (news.watched === last.watched && news.now === last.now && performance.now() - time < PULSE) return;
    [last, time] = [news, performance.now()];
    postMessage(news);
  };
}

async function start({ role, language, memoryBytes, compiler, ...downloads }) {
  const makePython = await pythonMaker(downloads, (share) => postMessage({ share }));
  postMessage({});
  const python = await makePython();
  const assignment = python.pyimport("tetris.site.worker.requests").site_assignment();
  if (role === "board") {
    answer = answering(python, python.pyimport("tetris.site.worker.board").BoardRequests(assignment));
    return;
  }
  const tell = teller(), clang = new Clang(compiler, tell);
  const onPulse = (isRunning) => tell({ watched: isRunning ? "python" : undefined, calls: guest.calls });
  const guest = language === "cpp" ? undefined : new Guest(await makePython(), memoryBytes, onPulse);
  const ask = answering(python, python.pyimport("tetris.site.worker.checker").CheckerRequests(assignment, guest, clang));
  answer = async (name, values) => {
    let answered = ask(name, values);
    if (answered.needsCompiler) {
      const problem = await clang.load();
      if (problem) return { refusal: `No grade: ${problem}.`, isSpent: true };
      answered = ask(name, values);
    }
    return { ...answered, isSpent: guest?.isSwollen };
  };
}

onmessage = async ({ data: { name, values } }) => {
  try {
    postMessage({ answer: answer ? await answer(name, values) : { result: await start(values) } });
  } catch (error) {
    postMessage({ answer: { failure: String(error.message ?? error).trim(), isSpent: true } });
  }
};
