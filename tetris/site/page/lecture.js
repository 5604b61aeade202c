// The second view: the script's lecture page, made when it is looked at.
import { addressOf } from "./address.js";
import { copy, save } from "./files.js";
import { showPage, showWords } from "./frames.js";
import { telling } from "./notice.js";
import { board } from "./python.js";
import { cursorLine, scriptText } from "./script.js";
import { byId } from "./settings.js";

let made = null; // the page, and what it was made from

export async function showLecture() {
  const script = scriptText(), line = cursorLine(), holder = byId("lecture");
  if (made?.script === script && made.line === line) return;
  const mine = made = { script, line };
  byId("save-lecture").disabled = true;
  showWords(holder, holder.dataset.waiting);
  try {
    mine.page = await board.ask("lecture", { script, line }, holder.dataset.waiting);
  } catch (error) {
    if (made !== mine) return;
    made = null;
    showWords(holder, error.message, "bad");
  }
  if (made !== mine) return;
  byId("save-lecture").disabled = false;
  const frame = showPage(holder, mine.page, "The script, step by step");
  frame.onload = () => byId("step").hidden || frame.focus(); // so that the arrow keys work at once
}

byId("save-lecture").onclick = () => save("lecture.html", made.page, "text/html");
byId("copy-step-link").onclick = telling(() => copy(addressOf({ script: scriptText(), view: "step" }), "a link to this view"));
