// Keeps a student's work in this browser. Two sites on one host each have their own.
import { clear, createStore, getMany, setMany } from "idb-keyval";
import { tell } from "./notice.js";

const NAME = `dynamic-tetris ${new URL(".", location).pathname}`;
const PAUSE = 400; // milliseconds, so that another tab is not drawn again for each key
const store = createStore(NAME, "work"), tabs = new BroadcastChannel(NAME);
const KEPT = "kept", FORGOTTEN = "forgotten";
let writing = 0;

// All of these values by their keys, or none. Says whether it could.
export async function keep(records) {
  writing += 1;
  try {
    await setMany(Object.entries(records), store);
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
