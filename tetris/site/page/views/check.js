// The fourth view: a student's class. Only a click or a drop runs it, never a link or a reload.
import { contentsOf, isFrom, ofText, receive, save } from "../ui/files.js";
import { showPage, showStepper, showWords } from "../ui/frames.js";
import { dismiss, tell, telling } from "../ui/notice.js";
import { checker, Stuck } from "../ui/python.js";
import { changeIfAgreed, listed, mayForget, requireFewEnough } from "./changes.js";
import { deciding, withdrawQuestion } from "./question.js";
import { scriptText } from "./script.js";
import { byId, settings } from "../ui/settings.js";
import { markSources, openSources, revealFinding, shownFile } from "./sources.js";
import { followOtherTabs, forgetAll, keep, kept } from "../ui/store.js";
import { keepWork, keptWork } from "./work.js";

// The `files` as they were dropped or unpacked, their `sources` as text, and the `edits` to those by name.
// Each `drop` has a random number, and so has each `revision`. It `isUnsaved` from an edit until a download.
let work = null;
let report = null; // of the last check, with the `revision`, `stage` and `site` that it is of
let ranRevision = null; // of the work whose main.cpp has its output shown
let runs = 0; // only the latest may show its result

const result = byId("result");
const stage = () => Number(byId("stage").value) || undefined;
const isCurrent = () => report?.revision === work.revision && report.stage === stage();

const isInCpp = (sources) => /\.(?!py$)[^.]+$/i.test(sources.find((source) => source.hasClass)?.name ?? "");

function revise(fields) {
  work = { ...work, ...fields, revision: Math.random() };
  keepWork(work);
  showState();
}

function showState() {
  byId("check").classList.toggle("has-work", Boolean(work));
  byId("check").classList.toggle("in-cpp", Boolean(work) && isInCpp(work.sources));
  byId("check").classList.toggle("unsaved", Boolean(work?.isUnsaved));
  byId("outdated").hidden = !report || isCurrent();
  byId("outdated-output").hidden = [null, work?.revision].includes(ranRevision);
  for (const id of ["save-report", "save-json", "show-report"]) byId(id).disabled = !report;
}

function showWork(file) {
  const sources = work.sources.map(({ name, text }) => ({ name, text: work.edits[name] ?? text }));
  const onEdit = (name, text) => revise({ edits: { ...work.edits, [name]: text }, isUnsaved: true });
  openSources(sources, onEdit, check, file);
  showState();
}

function showReport() {
  ranRevision = null;
  byId("check").classList.remove("replaying");
  byId("check").classList.add("reporting");
  byId("warning").textContent = report.warning;
  showPage(result, report.page, "The report");
  showState();
}

function showInstead(words) {
  byId("check").classList.remove("replaying", "reporting");
  byId("verdict").textContent = "";
  showWords(result, words);
  ranRevision = null;
  showState();
}

// Meanwhile the result's place says what is being done, and then perhaps why it was not.
async function run(doing, action) {
  const mine = ++runs, { revision, edits } = work;
  dismiss();
  if (byId("check").ariaBusy === "true") checker.stop();
  byId("check").ariaBusy = "true";
  showInstead(doing);
  try {
    const request = { files: await Promise.all(work.files.map(contentsOf)), edits };
    const show = await action(request, revision);
    if (mine === runs) show();
  } catch (error) {
    if (mine === runs) showWords(result, error.message, "bad");
  }
  if (mine !== runs) return;
  byId("check").ariaBusy = "false";
  if (checker.hasStarted && isInCpp(work.sources)) checker.ask("prepare", {}, "Compiling the headers…").catch(() => {});
}

function check() {
  const doing = "Checking…", chosen = stage();
  return run(doing, async (request, revision) => {
    const values = { ...request, stage: chosen };
    const found = await checker.ask("check", values, doing).catch((error) => {
      if (error instanceof Stuck) return checker.ask("stuck", { ...values, watched: error.watched }, doing);
      throw error;
    });
    return () => {
      report = { ...found, revision, stage: chosen, site: settings.paths["python-later.bin"] };
      keep("report", report);
      byId("verdict").textContent = report.verdict;
      if (revision === work.revision) markSources(report.marks);
      showReport();
    };
  });
}

function replay() {
  const doing = "Playing the script on your class…";
  return run(doing, async (request) => {
    const { page, warnings } = await checker.ask("replay", { ...request, script: scriptText() }, doing);
    return () => {
      byId("check").classList.add("replaying");
      showStepper(result, page, "The script on your class, line by line");
      byId("warning").textContent = warnings;
    };
  });
}

function runMain() {
  const doing = "Running main.cpp…";
  return run(doing, async (request, revision) => {
    const { view, marks } = await checker.ask("run_main", { ...request, stage: stage() }, doing);
    return () => {
      result.innerHTML = view;
      ranRevision = revision;
      showState();
      if (revision === work.revision) markSources(!marks.length && isCurrent() ? report.marks : marks);
    };
  });
}

// `asked` has the files that are `dropped`, or the name of one that is `removed`.
async function change(asked) {
  if (byId("check").ariaBusy === "true") checker.stop("Stopped, to change your files. Press Check again.");
  const changed = await deciding((ask) => changeIfAgreed(currentWork, ask, asked));
  if (!changed) return;
  if (!changed.files.length) {
    await forgetNow();
    return;
  }
  const others = take(changed), checking = check(), { gone } = changed;
  if (asked.dropped && others.length) tell(`Kept ${listed(others)}${gone.length ? `, and replaced ${listed(gone)}` : ""}.`);
  await checking;
}

// Gives the names of the files that stay. They keep their edits.
function take({ files, sources, gone }) {
  const before = work ?? { sources: [], edits: {} };
  const edits = Object.fromEntries(Object.entries(before.edits).filter(([name]) => !gone.includes(name)));
  report = null;
  keep("report", null);
  byId("stage").value = "";
  revise({ files, sources, edits, isUnsaved: Object.keys(edits).length > 0 && before.isUnsaved, drop: Math.random() });
  showWork();
  return before.sources.map(({ name }) => name).filter((name) => !gone.includes(name));
}

async function currentWork() {
  await restoreWork(); // another tab may have edited it
  return work;
}

async function takeDropped(dropped) {
  requireFewEnough(dropped);
  // Copies, since a browser will not read a file that has changed on the disk.
  await change({ dropped: await Promise.all(dropped.map(async (file) => ({ name: file.name, blob: new Blob([await file.arrayBuffer()]) }))) });
}

async function download() {
  const { files, edits, revision } = work;
  if (!checker.hasStarted) tell("The download starts once the checker has loaded.");
  const { name, bytes } = await checker.ask("download", { files: await Promise.all(files.map(contentsOf)), edits }, "Packing…");
  save(name, bytes);
  if (revision !== work?.revision) return;
  work.isUnsaved = false;
  keepWork(work);
  showState();
}

async function forget() {
  if (await deciding((ask) => mayForget(currentWork, ask))) await forgetNow();
}

async function forgetNow() {
  await forgetAll();
  closeWork();
}

function closeWork() {
  withdrawQuestion();
  runs += 1;
  if (byId("check").ariaBusy === "true") checker.stop();
  byId("check").ariaBusy = "false";
  work = report = null;
  byId("stage").value = "";
  showState();
}

// After a reload, or when another tab has changed the work.
export async function restoreWork() {
  const before = work, [stored, [told]] = await Promise.all([keptWork(), kept("report")]);
  if (work !== before || !stored) return;
  if (stored.revision === work?.revision) {
    work.isUnsaved &&= stored.isUnsaved; // another tab may have downloaded it
    showState();
    return;
  }
  work = stored;
  report = told?.site === settings.paths["python-later.bin"] ? told : null; // another checker may judge otherwise
  showRestored(before);
}

// `before` is the work that this tab had.
function showRestored(before) {
  showWork(before?.drop === work.drop ? shownFile() : undefined);
  if (!report) {
    showInstead(before ? result.dataset.elsewhere : result.dataset.unchecked);
    return;
  }
  byId("stage").value = report.stage ?? "";
  if (isCurrent()) markSources(report.marks);
  showReport();
}

receive(byId("choose"), byId("check"), takeDropped);
followOtherTabs(restoreWork, closeWork);
byId("stage").onchange = check;
addEventListener("message", ({ source, data }) => isFrom(result, source) && revealFinding(data.clicked));
const actions = {
  "choose-others": () => byId("choose").click(),
  "use-starter": () => change({ dropped: Object.entries(settings.starter).map(([name, text]) => ofText(name, text)) }),
  "remove-file": () => change({ removed: shownFile() }),
  "check-again": check,
  replay,
  "run-main": runMain,
  download,
  forget,
  "show-report": () => {
    if (isCurrent()) markSources(report.marks); // a test program may have put its own there
    showReport();
  },
  "save-report": () => save("report.html", report.page, "text/html"),
  "save-json": () => save("report.json", report.json, "application/json"),
  widen: () => { byId("widen").ariaPressed = byId("check").classList.toggle("wide"); },
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = telling(action);
