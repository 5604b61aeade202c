// How a student's work is stored. The files can be many megabytes, so a key stores only the edits.
import { keepAfterReading, kept } from "../ui/store.js";

let isStoreBehind = false, isAskedToKeep = false;

export async function keepWork({ files, sources, ...editing }) {
  // Or Safari deletes it after a week with no visit. Only an edit is worth the question that Firefox then asks.
  if (editing.isUnsaved && !isAskedToKeep) navigator.storage?.persist?.().catch(() => {});
  isAskedToKeep ||= editing.isUnsaved;
  // Another tab may have stored other files, or the browser may have cleared them.
  const records = (stored) => (stored?.drop === editing.drop ? { editing } : { dropped: { files, sources }, editing });
  isStoreBehind = !(await keepAfterReading("editing", records));
}

// Null if there is none, or if this tab has newer work that the browser would not store.
export async function keptWork() {
  const [dropped, editing] = await kept("dropped", "editing");
  return dropped && !isStoreBehind ? { ...dropped, ...editing } : null;
}
