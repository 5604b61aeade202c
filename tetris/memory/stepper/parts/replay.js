// Fits a replay's pictures to the room that its source leaves them.
const isStacked = () => getComputedStyle(byId("figures")).display === "contents"; // as on a phone

// Beneath the diagram, the boards need none of its height. They keep a common floor.
function cropBoards() {
  const pictures = [byId("board"), byId("second")], { above, tall, board } = recordOf(pool[steps[slides[position].step].canvas]);
  const boxes = isStacked() ? pictures.map((each) => each.getBBox()).filter((box) => box.height) : [];
  const top = boxes.length ? Math.min(...boxes.map((box) => box.y)) - 4 : -above;
  const foot = boxes.length ? Math.max(...boxes.map((box) => box.y + box.height)) + 4 : tall - above;
  for (const each of pictures) each.setAttribute("viewBox", `0 ${top} ${board} ${foot - top}`);
}

// The diagram shrinks to fit, until its text would be too small. Then it scrolls.
const LEAST_UNIT = 0.72; // in pixels; the smallest text is 14 units
function fitDiagram() {
  const { memory, tall } = recordOf(pool[steps[slides[position].step].canvas]);
  const room = isStacked() ? byId("scroller").clientHeight - byId("sources").offsetHeight - 8 : byId("figures").clientHeight;
  const up = (room - byId("memory-figure").firstElementChild.offsetHeight - 2) / tall;
  const across = (byId("memory-window").clientWidth - 1) / memory;
  const unit = Math.min(1, up, across >= LEAST_UNIT ? across : 1);
  document.body.style.setProperty("--unit", `${Math.max(LEAST_UNIT, unit)}px`);
}

// Only the panels that a call has a use for take room from its diagram.
function fitReplay() {
  const slide = slides[position], own = slidesOf(slide.step);
  document.body.classList.toggle("has-second", own.some((each) => each.second !== undefined));
  document.body.classList.toggle("has-shelf", own.some((each) => each.shelf !== undefined));
  showLine(slide); // first, since its place in the header can take room
  fitDiagram();
  cropBoards();
}

let revealedStep = null;
listeners.push(({ step }) => {
  if (!document.body.matches(".by-line")) return;
  fitReplay();
  // A new call may have a taller diagram. One who has scrolled past it is left there.
  const foot = (id) => byId(id).getBoundingClientRect().bottom;
  if (step !== revealedStep && foot("memory") > foot(isStacked() ? "scroller" : "figures")) revealMemory();
  revealedStep = step;
});
