// Shows a whole page that Python has written, such as a report, within this one.
import { droppedOn } from "./files.js";
import { element } from "./settings.js";

// Files that are dropped on a frame would never reach this page, so the frame hands them over.
const HEAD = `<base href="about:srcdoc"><script>
ondragenter = ondragover = (event) => event.preventDefault();
ondrop = (event) => {
  event.preventDefault();
  parent.postMessage({ dropped: (${droppedOn})(event) }, "*");
};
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

export function showWords(holder, words, className = "") {
  holder.replaceChildren(element("p", { className: `words ${className}` }, words));
}
