// Asks Python about the script, and shows the step at the cursor: its squares, print and memory.
import { keepInAddress } from "../ui/address.js";
import { board, Stopped } from "../ui/python.js";
import { cursorLine, markScript, scriptText } from "./script.js";
import { byId } from "../ui/settings.js";

export const hand = { piece: document.querySelector("[name=piece]:checked").value, rotation: 0 };
export const pictureListeners = [];
export let shown = null; // the picture on the screen, with the script that it is of
export let isStale = true; // the script at the cursor has an error, so the picture is an earlier one
let looking = null;
const diagram = byId("diagram"), sideways = new Sideways(diagram, byId("out-of-view"));

const question = () => ({ script: scriptText(), line: cursorLine(), ...hand });

// Keys can come faster than answers. Only the latest state is asked about, and shown.
async function lookUntilCurrent() {
  for (;;) {
    const asked = question(), found = await board.ask("look", asked, "Drawing…");
    if (JSON.stringify(asked) === JSON.stringify(question())) return show(found, asked);
  }
}

// Resolves when the picture is of the script as it is now.
export function refresh() {
  byId("try").classList.toggle("behind", shown?.script !== scriptText()); // as it is while Python loads
  looking ??= lookUntilCurrent()
    .catch((error) => show({ output: "", error: { message: error instanceof Stopped ? "Stopped. Type or choose a piece to go on." : error.message } }, question()))
    .finally(() => { looking = null; });
  return looking;
}

export const whenCurrent = () => looking;

// The last good picture stays while a line is being typed, but not for a wholly other script.
function isShownUpTo(script, line) {
  const above = (text) => text.split("\n", line - 1).join("\n");
  return shown !== null && above(script) === above(shown.script);
}

export function show({ picture, output, error, isClass = false }, { script, line }) {
  if (isClass) keepInAddress({ script: null, line: null }); // a link must not hand a solution on
  byId("try").classList.remove("behind");
  byId("copy-link").disabled = isClass;
  isStale = !picture || Boolean(error && !(error.line > line));
  if (picture && !(isStale && isShownUpTo(script, error.line))) draw({ ...picture, script });
  byId("output").textContent = output;
  byId("output-title").textContent = error ? "The output up to the error" : "The script's output";
  showError(error);
  byId("try").classList.toggle("stale", isStale);
  for (const listener of pictureListeners) listener();
}

// On a phone the script is far below the board, so the board says too why it is disabled.
function showError(error) {
  const words = error ? `${error.line ? `Line ${error.line}: ` : ""}${error.message}` : "";
  markScript(error);
  byId("script-error").textContent = byId("why-disabled").firstChild.textContent = words;
  byId("script-error").hidden = !error;
  byId("why-disabled").hidden = !(isStale && error);
}

// It is not this script's.
export function forgetPicture() {
  shown = null;
  isStale = true;
  byId("try").classList.add("blank");
  byId("output").textContent = "";
}

function draw(picture) {
  shown = picture;
  byId("try").classList.remove("blank");
  for (const id of ["count", "call", "totals", "print"]) byId(id).textContent = picture[id];
  for (const id of ["field", "legend", "phases"]) byId(id).innerHTML = picture[id];
  diagram.firstElementChild.outerHTML = picture.diagram;
  diagram.style.cssText = diagram.firstElementChild.style.cssText; // its size
  sideways.take(picture.lanes);
  aimDiagram();
}

function aimDiagram() {
  diagram.scrollTop = diagram.scrollHeight;
  sideways.aim(false);
}

new ResizeObserver(aimDiagram).observe(diagram); // it has no size while another view is shown
