// The third view: `tetris compare` on an expected output, and the script's or the user's own.
import { contentsOf, copy, ofText, only, receive, requireWithin, save } from "../ui/files.js";
import { showWords } from "../ui/frames.js";
import { telling } from "../ui/notice.js";
import { board } from "../ui/python.js";
import { scriptText } from "./script.js";
import { byId, settings } from "../ui/settings.js";
import { keep, kept } from "../ui/store.js";

const SIDES = ["expected", "actual"], choices = [...document.querySelectorAll("#flags input, [name=whose]")];
const dropped = {}; // by side. A box would lose a file's encoding and line endings, so the file is kept
const result = byId("comparison"), invitation = result.textContent.trim();
let isComparing = false, isOutdated = false;

const isOwnOutput = () => byId("own-output").checked;
const scriptOutput = () => board.ask("output", { script: scriptText() }, "Playing the script…");

function given(side) {
  const file = dropped[side] ?? ofText(side, byId(side).value);
  requireWithin(file.blob.size, settings.limits.textBytes);
  return contentsOf(file);
}

async function compareOnce() {
  if (!isOwnOutput()) {
    byId("script-output").textContent = "";
    byId("script-output").textContent = await scriptOutput();
  }
  if (!dropped.expected && !byId("expected").value) {
    showWords(result, invitation);
    return;
  }
  const actual = isOwnOutput() ? given("actual") : contentsOf(ofText("the script's output", byId("script-output").textContent));
  const flags = Object.fromEntries([...document.querySelectorAll("#flags input")].map((each) => [each.name, each.checked]));
  result.innerHTML = await board.ask("compare", { expected: await given("expected"), actual: await actual, ...flags }, "Comparing…");
}

export async function showComparison() {
  byId("actual").hidden = !isOwnOutput();
  byId("script-output").hidden = byId("output-buttons").hidden = isOwnOutput();
  isOutdated = true;
  if (isComparing) return;
  isComparing = true;
  while (isOutdated) {
    isOutdated = false;
    await compareOnce().catch((error) => showWords(result, error.message, "bad"));
  }
  isComparing = false;
}

function setFile(side, file) {
  dropped[side] = file;
  byId(side).readOnly = Boolean(file);
  byId(`${side}-file`).hidden = !file;
  byId(`${side}-file`).querySelector("span").textContent = file?.name ?? "";
}

function onChange() {
  const sides = Object.fromEntries(SIDES.map((side) => [side, { file: dropped[side], text: byId(side).value }]));
  keep("comparison", { sides, checked: choices.map((each) => each.checked) });
  showComparison();
}

// After a reload.
export async function restoreComparison() {
  const [stored] = await kept("comparison");
  if (!stored || SIDES.some((side) => byId(side).value)) return;
  for (const side of SIDES) {
    setFile(side, stored.sides[side].file);
    byId(side).value = stored.sides[side].text;
  }
  choices.forEach((each, number) => { each.checked = stored.checked[number]; });
  if (dropped.expected || byId("expected").value) showWords(result, "Comparing…");
  if (!byId("compare").hidden) showComparison();
}

for (const side of SIDES) {
  byId(side).oninput = onChange;
  byId(`${side}-file`).querySelector("button").onclick = () => {
    setFile(side, undefined);
    byId(side).value = "";
    onChange();
  };
  receive(byId(`open-${side}`), byId(`${side}-panel`), async (files) => {
    requireWithin(only(files).size, settings.limits.textBytes);
    const file = { name: files[0].name, blob: new Blob([await files[0].arrayBuffer()]) };
    setFile(side, file);
    if (side === "actual") byId("own-output").checked = true;
    byId(side).value = "";
    try {
      byId(side).value = await board.ask("start_of", { file: await contentsOf(file) }, "Reading…");
    } finally {
      onChange();
    }
  });
}
for (const input of choices) input.onchange = onChange;
byId("copy-actual").onclick = telling(() => copy(byId("script-output").textContent, "the output"));
byId("save-actual").onclick = telling(async () => save("output.txt", await scriptOutput(), "text/plain"));
