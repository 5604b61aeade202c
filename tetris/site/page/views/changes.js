// Before a student's files are replaced, removed or forgotten: what would be lost, and whether they agree.
// Each function gets `currentWork`, which reads it anew, and `ask`, as question.js gives it.
import { contentsOf, requireWithin } from "../ui/files.js";
import { checker } from "../ui/python.js";
import { byId, settings } from "../ui/settings.js";

const WORDS = byId("question").dataset;
const hasClass = (sources) => sources.some((source) => source.hasClass);

export const listed = (names) => (names.length > 3 ? `${names.length} files` : new Intl.ListFormat("en-GB").format(names));

export function requireFewEnough(files) {
  requireWithin(files.length, settings.limits.workFiles);
  requireWithin(files.reduce((sum, file) => sum + file.size, 0), settings.limits.workBytes);
}

// `lossesOf` gives a sentence for each thing that a work would lose. If there is none, nothing is asked.
async function isAgreed(currentWork, ask, question, lossesOf, news = []) {
  const work = await currentWork(), losses = work ? lossesOf(work).filter(Boolean) : [];
  if (!losses.length) return true;
  if (!await ask({ ...question, details: [...news, ...losses] })) return false;
  // A yes does not cover what another tab has done since the question.
  return (await currentWork())?.revision === work.revision || isAgreed(currentWork, ask, question, lossesOf, [WORDS.changed]);
}

const editsLost = (work, names) => names.some((name) => Object.hasOwn(work.edits, name)) && (work.isUnsaved ? WORDS.unsaved : WORDS.downloaded);

export function mayForget(currentWork, ask) {
  return isAgreed(currentWork, ask, { question: "Forget your files?", yes: "Forget them" }, (work) => [editsLost(work, Object.keys(work.edits))]);
}

// Gives the `files` and `sources` as they would be, and the names that are `gone`. worker/joining.py has the rules.
export async function changeIfAgreed(currentWork, ask, { dropped = [], removed = "" }) {
  const before = await currentWork(), read = (files) => Promise.all(files.map(contentsOf));
  const request = { files: await read(before?.files ?? []), dropped: await read(dropped), removed };
  const { sources, gone, problem, ...found } = await checker.ask("sources", request, "Reading…");
  const files = found.files.map(({ name, bytes }) => ({ name, blob: new Blob([bytes]) }));
  requireFewEnough(files.map(({ blob }) => blob));

  const question = removed
    ? { question: `Remove ${removed}?`, yes: "Remove it" }
    : { question: `Replace your ${listed(gone)} with the dropped ${listed(dropped.map(({ name }) => name))}?`, yes: "Replace" };
  const noClass = !hasClass(sources) && (problem || WORDS.classless);
  const lossesOf = (work) => [removed ? WORDS.removed : gone.length && hasClass(work.sources) && noClass, editsLost(work, gone)];
  if (!await isAgreed(currentWork, ask, question, lossesOf)) return null;
  const isOfTheseFiles = (await currentWork())?.drop === before?.drop;
  return isOfTheseFiles ? { files, sources, gone } : changeIfAgreed(currentWork, ask, { dropped, removed });
}
