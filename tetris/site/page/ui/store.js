// Keeps a student's work in this browser. Two sites on one host each have their own.
import { clear, createStore, getMany, promisifyRequest, set } from "idb-keyval";
import { tell } from "./notice.js";

const NAME = `dynamic-tetris ${new URL(".", location).pathname}`;
const PAUSE = 400; // milliseconds, so that another tab is not drawn again for each key
const store = createStore(NAME, "work"), tabs = new BroadcastChannel(NAME);
const KEPT = "kept", FORGOTTEN = "forgotten";
let writing = 0;

export const keep = (key, value) => write(() => set(key, value, store));

// `recordsFor` gets what is under `key`, and gives the values to keep, by their keys. No tab comes between.
export function keepAfterReading(key, recordsFor) {
  return write(() => store("readwrite", async (table) => {
    const records = recordsFor(await promisifyRequest(table.get(key)));
    for (const [name, value] of Object.entries(records)) table.put(value, name);
    await promisifyRequest(table.transaction);
  }));
}

// Says whether it could.
async function write(action) {
  writing += 1;
  try {
    await action();
    tabs.postMessage(KEPT);
    return true;
  } catch {
    tell("This browser will not keep your work. Download it before you leave the page.", { isBad: true });
    return false;
  } finally {
    writing -= 1;
  }
}

addEventListener("beforeunload", (event) => writing && event.preventDefault());

// A tab that showed older work would write it back over the newer.
export function followOtherTabs(onChange, onForget) {
  let timer = null;
  tabs.onmessage = ({ data }) => {
    clearTimeout(timer);
    if (data === FORGOTTEN) onForget();
    else timer = setTimeout(onChange, PAUSE);
  };
  addEventListener("focus", onChange);
}

export async function kept(...keys) {
  try {
    return await getMany(keys, store);
  } catch {
    return []; // keeping will fail too, and say so
  }
}

export async function forgetAll() {
  await clear(store);
  tabs.postMessage(FORGOTTEN);
}
