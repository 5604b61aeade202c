// Files and text, in and out of the page.
import { dismiss, tell, telling } from "./notice.js";
import { element } from "./settings.js";

export function requireWithin(amount, { most, refusal }) {
  if (amount > most) throw new Error(refusal);
}

// As Python takes a file.
export const contentsOf = async ({ name, blob }) => ({ name, bytes: new Uint8Array(await blob.arrayBuffer()) });
export const named = (file) => ({ name: file.name, blob: file });
export const ofText = (name, text) => ({ name, blob: new Blob([text]) });

export function save(name, contents, type = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function copy(text, what) {
  if (!navigator.clipboard) throw new Error("A browser lets a page copy only if its address starts with https.");
  await navigator.clipboard.writeText(text);
  tell(`Copied ${what}.`);
}

export function only(files) {
  if (files.length > 1) throw new Error("Only one file goes here.");
  return files[0];
}

const bringsFiles = (event) => event.dataTransfer.types.includes("Files");

// A frame runs a copy of this function, so it may use nothing outside itself.
export const droppedOn = ({ dataTransfer }) => ({
  files: [...dataTransfer.files],
  hasFolder: [...dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory),
});

// Whether a message comes from the frame within `holder`.
export const isFrom = (holder, source) => Boolean(source) && source === holder.querySelector("iframe")?.contentWindow;

// `take` gets the files that are chosen with `button`, or dropped on `zone`.
export function receive(button, zone, take) {
  const input = button.nextElementSibling;
  button.onclick = () => input.click();
  input.onchange = telling(async () => {
    const files = [...input.files];
    input.value = ""; // so that the same file can be chosen again
    if (files.length) await take(files);
  });
  const onDrop = telling(async ({ files, hasFolder }) => {
    dismiss(); // a drop comes with no click or key, which would take the last notice away
    if (hasFolder) throw new Error("That is a folder. Drop the files in it, or a zip of it.");
    if (files.length) await take(files);
  });
  zone.classList.add("zone");
  zone.addEventListener("drop", (event) => {
    if (!bringsFiles(event)) return;
    event.preventDefault();
    event.stopPropagation(); // or an editor would paste the file in
    document.body.classList.remove("dragging");
    onDrop(droppedOn(event));
  }, { capture: true });
  addEventListener("message", ({ source, data }) => {
    if (isFrom(zone, source) && data.dropped) onDrop(data.dropped);
  });
}

export const tellOfMiss = () => tell("Nothing here takes a file. While you drag one, a dashed line shows where it can go.", { isBad: true });

// A file that misses its zone must not replace the page.
let dragTimer = null;
addEventListener("dragover", (event) => {
  if (!bringsFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
  clearTimeout(dragTimer);
  dragTimer = setTimeout(() => document.body.classList.remove("dragging"), 600);
}, { capture: true });
addEventListener("drop", (event) => {
  if (!bringsFiles(event)) return;
  event.preventDefault();
  tellOfMiss();
});
