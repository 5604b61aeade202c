// A worker: it starts a Python, and hands it the page's requests one at a time.
import { Guest } from "./guest.js";
import { pythonMaker } from "./runtime.js";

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

async function start({ role, memoryBytes, ...downloads }) {
  const makePython = await pythonMaker(downloads, (share) => postMessage({ share }));
  postMessage({ share: undefined });
  const python = await makePython();
  const assignment = python.pyimport("tetris.site.worker.requests").site_assignment();
  if (role === "board") {
    answer = answering(python, python.pyimport("tetris.site.worker.board").BoardRequests(assignment));
    return;
  }
  const guest = new Guest(await makePython(), memoryBytes, (inGuest) => postMessage({ inGuest, calls: guest.calls }));
  const ask = answering(python, python.pyimport("tetris.site.worker.checker").CheckerRequests(assignment, guest));
  answer = (name, values) => ({ ...ask(name, values), isSpent: guest.isSwollen });
}

onmessage = async ({ data: { name, values } }) => {
  try {
    postMessage({ answer: answer ? answer(name, values) : { result: await start(values) } });
  } catch (error) {
    postMessage({ answer: { failure: String(error.message ?? error).trim(), isSpent: true } });
  }
};
