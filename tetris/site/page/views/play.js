// Playing on the board by mouse, touch or keys. Python has worked out each landing and statement.
import { telling } from "../ui/notice.js";
import { hand, isStale, pictureListeners, refresh, shown, whenCurrent } from "./picture.js";
import { redoScript, undoScript, writeStatement } from "./script.js";
import { byId } from "../ui/settings.js";

const field = byId("field"), pieces = [...document.querySelectorAll("[name=piece]")];
const callButtons = [...document.querySelectorAll("[data-method]")];
let aim = 0, pointer = "mouse", moves = Promise.resolve(), lastCall;

const targets = () => [...field.querySelectorAll(".target")];
const buttonFor = (method) => shown.buttons.find((each) => each.method === method);

// A move waits for the picture of the one before, so that quick moves are all made, and in order.
function inTurn(move) {
  moves = moves.then(whenCurrent).then(telling(move));
}

// It needs no picture. If it waited for one, it could take back what is typed meanwhile.
function afterMoves(action) {
  moves = moves.then(telling(action));
}

function aimAt(column) {
  const all = targets();
  aim = Math.max(0, Math.min(column, all.length - 1));
  all.forEach((target, number) => target.classList.toggle("aimed", number === aim));
  byId("landing").textContent = all[aim]?.dataset.statement ?? shown?.whyNoLanding ?? "";
  byId("drop").disabled = isStale || !all.length;
}

// On a large board, only the board's own box scrolls.
function reveal(selector) {
  const square = field.querySelector(selector)?.getBoundingClientRect(), box = field.getBoundingClientRect();
  if (!square) return;
  if (square.left < box.left || square.right > box.right - 3 * square.width) field.scrollLeft += square.left - box.left - box.width / 2;
  if (square.top < box.top || square.bottom > box.bottom) field.scrollTop += square.top - box.top - box.height / 2;
}

// Near the right wall several columns have one landing, which counts as one place.
function shift(direction) {
  inTurn(() => {
    const statements = targets().map((target) => target.dataset.statement);
    aimAt(statements.indexOf(statements[aim]) + direction);
    reveal(".aimed .landing");
  });
}

function write(statement) {
  if (statement && !isStale) writeStatement(statement, shown.lastLine);
}

function drop(column) {
  inTurn(() => write(targets()[column ?? aim]?.dataset.statement));
}

function take(change) {
  inTurn(() => {
    Object.assign(hand, change());
    for (const each of pieces) each.checked = each.value === hand.piece;
    refresh();
  });
}

const turn = () => take(() => ({ rotation: (hand.rotation + 90) % 360 }));
const choose = (piece) => take(() => ({ piece }));
const columnAt = (event) => targets().indexOf(event.target.closest(".target"));

field.onpointerdown = (event) => { pointer = event.pointerType; };
field.onpointermove = (event) => {
  if (event.pointerType === "mouse" && columnAt(event) >= 0) aimAt(columnAt(event));
};
// A finger cannot hover, so its first tap shows the landing, and a second drops the piece.
field.onclick = (event) => {
  const column = columnAt(event), wasShown = column === aim;
  if (column < 0) return;
  aimAt(column);
  if (wasShown || pointer === "mouse") drop(column);
};

const keys = { ArrowLeft: () => shift(-1), ArrowRight: () => shift(1), ArrowUp: turn, ArrowDown: drop, Enter: drop, " ": drop };
field.onkeydown = (event) => {
  const letter = event.key.toUpperCase();
  const action = keys[event.key] ?? (pieces.some((each) => each.value === letter) && (() => choose(letter)));
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};
byId("play").onkeydown = (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  afterMoves(event.shiftKey ? redoScript : undoScript);
};

for (const each of pieces) each.onchange = () => choose(each.value);
byId("left").onclick = () => shift(-1);
byId("right").onclick = () => shift(1);
byId("turn").onclick = turn;
byId("drop").onclick = () => drop();
byId("undo").onclick = byId("take-back").onclick = () => afterMoves(undoScript);
byId("redo").onclick = () => afterMoves(redoScript);
for (const button of callButtons) {
  button.onclick = () => inTurn(() => {
    const { statement, refusal } = buttonFor(button.dataset.method);
    if (refusal) throw new Error(refusal);
    write(statement);
  });
}

pictureListeners.push(() => {
  aimAt(aim);
  reveal(".aimed .landing");
  if (shown?.call !== lastCall) reveal(".square.piece");
  lastCall = shown?.call;
  for (const button of callButtons) {
    const { statement, refusal } = shown ? buttonFor(button.dataset.method) : {};
    button.disabled = isStale;
    button.title = refusal || statement || "";
  }
});
