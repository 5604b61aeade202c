// Holds a student's work still while its replacement is read and asked about. The other views go on working.
// A browser's own confirm() would answer no by itself, unseen, when a frame finishes loading.
import { byId, element } from "../ui/settings.js";

const dialog = byId("question"), PANELS = ["work-buttons", "source-panel", "result-panel"];
let turns = 0;
let opener = null; // the button or editor that gets the focus back
let settle = () => {};

// Gives what `decide` gives, or null if a newer decision has overtaken it. `decide` gets the means to ask.
export async function deciding(decide) {
  const mine = ++turns;
  withdrawQuestion();
  opener ??= document.activeElement.closest("#check button, #check .cm-content");
  hold(true);
  try {
    const decision = await decide((words) => mine === turns && ask(words));
    return mine === turns ? decision : null;
  } finally {
    if (mine === turns) release();
  }
}

export const withdrawQuestion = () => answer(false);

function hold(isHeld) {
  for (const id of PANELS) byId(id).inert = isHeld;
}

function release() {
  hold(false);
  opener?.focus();
  opener = null;
}

function ask({ question, details, yes }) {
  byId("question-title").textContent = question;
  byId("question-details").replaceChildren(...details.map((words) => element("p", {}, words)));
  byId("yes").textContent = yes;
  dialog.open = true; // show() would take the keyboard away from another view
  dialog.focus(); // not a button, which a key that is already on its way would press
  return new Promise((resolve) => { settle = resolve; });
}

function answer(isYes) {
  dialog.open = false;
  settle(isYes);
}

byId("yes").onclick = () => answer(true);
byId("no").onclick = withdrawQuestion;
addEventListener("keydown", ({ key }) => key === "Escape" && !byId("check").hidden && withdrawQuestion());
