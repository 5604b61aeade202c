// Fits the page to its screen, at load and whenever that changes, as when a projector is plugged in.
const SCROLLING = ["cards", "marking", "code", "scroller"];
const ROOM_FOR_TWO_PANELS = 160; // pixels of height, for the marking and the code side by side
let chosenFold; // until there is a choice, the script is folded if the diagram needs its room
let fittedTo = {}, scriptView = null, revealed = null;

function setFolded(folded) {
  document.body.classList.toggle("folded", folded);
  byId("fold").setAttribute("aria-expanded", !folded);
}

function toggleFolded() {
  chosenFold = !document.body.matches(".folded");
  rearrange();
}

function rearrange() {
  const view = byId("memory-window");
  const canFold = byId("fold").clientWidth > 0; // a phone has no such button, and no need of it
  setFolded(false);
  sizeBoards();
  const isCut = document.body.matches(".by-phase") && view.scrollWidth > view.clientWidth;
  const folded = canFold && (chosenFold ?? isCut);
  setFolded(folded);
  sizeBoards();
  if (document.body.matches(".by-line")) fitReplay();
  // Beneath the diagram, code gives way to the marking.
  hasRoomForCode = true;
  showCode(slides[position]);
  const isCrowded = isPredicting() && document.querySelector("aside").clientHeight < ROOM_FOR_TWO_PANELS;
  hasRoomForCode = !folded || !isCrowded;
  showCode(slides[position]);
  markIn(byId("script"), byId(steps[slides[position].step].place));
  sideways.aim(false);
  showSignsOfMore();
}

function fitToScreen() {
  const { clientWidth: width, clientHeight: height } = document.body;
  if (!byId("memory-window").clientWidth) {
    fittedTo = {}; // in a frame, the page has no size until it is shown
    return;
  }
  const isNewWidth = width !== fittedTo.width;
  // A phone's keyboard changes the height, and must not move the form.
  if (!isNewWidth && (height === fittedTo.height || document.activeElement.closest("#quiz"))) return;
  if (isNewWidth && chosenFold === false) chosenFold = undefined; // that choice was for another screen
  fittedTo = { width, height };
  rearrange();
  if (!isNewWidth) return;
  show(position);
  if (byId("marking").hidden) revealMemory();
}

// Phones hide their scroll bars, so a box that has more says so.
function showSignsOfMore() {
  for (const box of SCROLLING.map(byId)) {
    box.classList.toggle("has-more", box.scrollHeight - box.scrollTop - box.clientHeight > 8);
  }
  for (const box of ["board-figure", "second-figure"].map(byId)) box.classList.toggle("is-cut", box.scrollWidth - box.clientWidth > 8);
}

// On a phone, a picture that shares the screen with a question or its marking goes without its empty room.
function measureBlankRoom(picture) {
  const { y, height } = picture.getBBox(), whole = picture.viewBox.baseVal, { style } = picture.parentElement;
  style.setProperty("--blank-above", `${Math.max(0, y - whole.y - 4)}px`);
  style.setProperty("--blank-below", `${Math.max(0, whole.y + whole.height - y - height - 4)}px`);
}

listeners.push(({ step, memory }) => {
  const list = byId("script"), view = `${step} ${list.clientHeight}`;
  if (view !== scriptView) markIn(list, byId(steps[step].place));
  if (memory !== revealed && document.body.matches(".by-phase")) revealCall();
  revealed = memory;
  scriptView = view;
  if (isPredicting()) ["board", "second", "memory"].map(byId).forEach(measureBlankRoom);
  showSignsOfMore();
});
for (const id of SCROLLING) byId(id).onscroll = showSignsOfMore;
byId("marking").addEventListener("toggle", showSignsOfMore, true);
new ResizeObserver(fitToScreen).observe(document.body);
