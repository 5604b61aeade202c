// Keeps a student's work in this browser. Two sites on one host each have their own.
import { clear, createStore, get, set } from "idb-keyval";
import { tell } from "./notice.js";

const NAME = `dynamic-tetris ${new URL(".", location).pathname}`;
const PAUSE = 400; // milliseconds, so that another tab is not drawn again for each key
const store = createStore(NAME, "work"), tabs = new BroadcastChannel(NAME);
const FORGOTTEN = "forgotten"; // any other message is the key that was kept
let writing = 0;

export async function keep(key, value) {
  writing += 1;
  try {
    await set(key, value, store);
    tabs.postMessage(key);
  } catch {
    tell("This browser will not keep your work. Download it before you leave the page.", { isBad: true });
  }
  writing -= 1;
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

export async function kept(key) {
  try {
    return await get(key, store);
  } catch {
    return undefined; // keeping will fail too, and say so
  }
}

export async function forgetAll() {
  await clear(store);
  tabs.postMessage(FORGOTTEN);
}
