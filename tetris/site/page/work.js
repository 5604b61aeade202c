// How a student's work is stored. The files can be many megabytes, so a key stores only the edits.
import { keep, kept } from "./store.js";

let storedDrop = null; // whose files are in the store
let isStoreBehind = false;

export async function keepWork({ files, sources, ...editing }) {
  const { drop } = editing;
  const records = drop === storedDrop ? { editing } : { editing, dropped: { files, sources, drop } };
  isStoreBehind = !(await keep(records));
  if (!isStoreBehind) storedDrop = drop;
}

// Null if there is none, or if this tab has newer work that the browser would not store.
export async function keptWork() {
  const [dropped, editing] = await kept("dropped", "editing");
  storedDrop = dropped?.drop;
  if (!dropped || isStoreBehind) return null;
  // Another tab may have stored an edit to the files of an earlier drop.
  return { ...dropped, ...(editing.drop === dropped.drop ? editing : unedited(dropped.drop)) };
}

export const unedited = (drop) => ({ drop, revision: drop, edits: {}, isUnsaved: false });
