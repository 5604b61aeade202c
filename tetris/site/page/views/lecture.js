// The second view: the script's lecture page, made when it is looked at.
import { addressOf, keepInAddress, wantedInAddress } from "../ui/address.js";
import { copy, isFrom, save, tellOfMiss } from "../ui/files.js";
import { showStepper, showWords } from "../ui/frames.js";
import { telling } from "../ui/notice.js";
import { shown, whenCurrent } from "./picture.js";
import { board } from "../ui/python.js";
import { scriptText } from "./script.js";
import { byId, settings } from "../ui/settings.js";

const ANSWERS = "tetris-lecture"; // as on the lecture page itself, they outlast a reload but not the tab
const holder = byId("lecture");
let made = null; // the `page` and its `making`, its `script`, and where it is `at`

function storedAnswers() {
  try {
    return JSON.parse(sessionStorage.getItem(ANSWERS)) ?? {};
  } catch {
    return {}; // the browser forbids storage
  }
}

// At another line, predict mode and the language stay as they were.
const chosenSoFar = () => made?.at?.match(/&(predict|cpp|python|no-code)/g)?.join("") ?? `&${settings.language ?? ""}`;

// It opens where it was left. Otherwise it opens at the cursor's call, or at the start if the cursor is at the end.
export function showLecture({ isAtCursor = false } = {}) {
  if (isAtCursor) keepInAddress({ at: null });
  const script = scriptText(), { line, at } = wantedInAddress();
  const earlier = made?.script === script ? made : {};
  if (at && earlier.at === at) return;
  const address = at ?? chosenSoFar();
  made = { script, at, making: earlier.making ?? board.ask("lecture", { script }, holder.dataset.waiting) };
  open(made, address, isAtCursor || line);
}

async function open(mine, address, isAtCursor) {
  byId("save-lecture").disabled = true;
  showWords(holder, holder.dataset.waiting);
  try {
    [mine.page] = await Promise.all([mine.making, whenCurrent()]);
  } catch (error) {
    if (made !== mine) return;
    made = null;
    showWords(holder, error.message, "bad");
  }
  if (made !== mine) return;
  byId("save-lecture").disabled = false;
  const step = isAtCursor ? shown?.step : 0;
  showStepper(holder, mine.page, "The script, step by step", { address, step, stored: storedAnswers() });
}

addEventListener("message", ({ source, data }) => {
  if (!made || !isFrom(holder, source)) return;
  const { address, stored, dropped } = data;
  if (dropped) tellOfMiss();
  if (address) keepInAddress({ at: made.at = address });
  if (stored) sessionStorage.setItem(ANSWERS, JSON.stringify(stored));
});

byId("save-lecture").onclick = () => save("lecture.html", made.page, "text/html");
byId("copy-step-link").onclick = telling(() => copy(addressOf({ script: scriptText(), at: made?.at, view: "step" }), "a link to this step"));
