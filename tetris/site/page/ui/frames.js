// Shows a whole page that Python has written, such as a report, within this one.
import { droppedOn } from "./files.js";
import { element } from "./settings.js";

// Files that are dropped on a frame would never reach this page, so the frame hands them over.
// It also tells which of its sections was clicked on, or gone to by a link.
const HEAD = `<base href="about:srcdoc"><script>
ondragenter = ondragover = (event) => event.preventDefault();
ondrop = (event) => {
  event.preventDefault();
  parent.postMessage({ dropped: (${droppedOn})(event) }, "*");
};
onclick = ({ target }) => parent.postMessage({ clicked: target.closest("a")?.hash.slice(1) || target.closest("section")?.id }, "*");
</script>`;

// It has an origin of its own, so it cannot reach what this page keeps. Its links lead within itself.
// A stepper gets what is `lent` to it in the frame's name, as its slides.js describes.
export function showPage(holder, html, title, lent = {}) {
  const srcdoc = html.replace("<title>", `${HEAD}<title>`);
  const frame = element("iframe", { title, name: `tetris-site ${JSON.stringify(lent)}`, sandbox: "allow-scripts allow-forms", srcdoc });
  frame.addEventListener("load", () => frame.classList.add("loaded"));
  holder.replaceChildren(frame);
  return frame;
}

export function showStepper(holder, html, title, lent) {
  const frame = showPage(holder, html, title, lent);
  frame.classList.add("stepper");
  frame.onload = () => frame.closest("[hidden]") || frame.focus();
}

// A stepper's keys work wherever the last click was, unless that has a use for them itself.
addEventListener("keydown", (event) => {
  const frame = document.querySelector("section:not([hidden]) .stepper"), { key = "", target, altKey, ctrlKey, metaKey } = event;
  if (!frame || !/^(Arrow|Page|Home|End)/.test(key) || target.closest("select, dialog") || altKey || ctrlKey || metaKey) return;
  event.preventDefault();
  frame.focus();
  frame.contentWindow.postMessage({ key }, "*");
});

export function showWords(holder, words, className = "") {
  holder.replaceChildren(element("p", { className: `words ${className}` }, words));
}
