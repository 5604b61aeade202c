// Keeps a student's work in this browser. Two sites on one host each have their own.
import { clear, createStore, get, set } from "idb-keyval";
import { tell } from "./notice.js";

const store = createStore(`dynamic-tetris ${new URL(".", location).pathname}`, "work");

export async function keep(key, value) {
  try {
    await set(key, value, store);
  } catch {
    tell("This browser will not keep your work. Download it before you leave the page.", { isBad: true });
  }
}

export async function kept(key) {
  try {
    return await get(key, store);
  } catch {
    return undefined; // keeping will fail too, and say so
  }
}

export const forgetAll = () => clear(store);
