// The second view: the script's lecture page, made when it is looked at.
import { addressOf, keepInAddress, wantedInAddress } from "../ui/address.js";
import { copy, save, tellOfMiss } from "../ui/files.js";
import { showPage, showWords } from "../ui/frames.js";
import { telling } from "../ui/notice.js";
import { board } from "../ui/python.js";
import { cursorLine, scriptText } from "./script.js";
import { byId, settings } from "../ui/settings.js";

const ANSWERS = "tetris-lecture"; // as on the lecture page itself, they outlast a reload but not the tab
let made = null; // the page, what it was made from, and where it is `at`

function storedAnswers() {
  try {
    return JSON.parse(sessionStorage.getItem(ANSWERS)) ?? {};
  } catch {
    return {}; // the browser forbids storage
  }
}

// At another line, predict mode and the language stay as they were.
const chosenSoFar = () => made?.at?.match(/&(predict|cpp|python|no-code)/g)?.join("") ?? `&${settings.language ?? ""}`;

export async function showLecture() {
  const script = scriptText(), line = cursorLine(), { at } = wantedInAddress(), holder = byId("lecture");
  if (made?.script === script && made.line === line && made.at === at) return;
  const address = at ?? chosenSoFar();
  const mine = made = { script, line, at };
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
  const lent = { address, stored: storedAnswers() };
  const frame = showPage(holder, mine.page, "The script, step by step", lent);
  frame.onload = () => byId("step").hidden || frame.focus(); // so that the arrow keys work at once
}

addEventListener("message", ({ source, data }) => {
  if (!made || source !== byId("lecture").querySelector("iframe")?.contentWindow) return;
  const { address, stored, dropped } = data;
  if (dropped) tellOfMiss();
  if (address) keepInAddress({ at: made.at = address });
  if (stored) sessionStorage.setItem(ANSWERS, JSON.stringify(stored));
});

byId("save-lecture").onclick = () => save("lecture.html", made.page, "text/html");
byId("copy-step-link").onclick = telling(() => copy(addressOf({ script: scriptText(), at: made?.at, view: "step" }), "a link to this step"));
