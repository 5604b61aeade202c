// Puts a slide on the screen.
const drawn = {};

function draw(id, picture) {
  if (drawn[id] === picture) return;
  drawn[id] = picture;
  if (picture === undefined) byId(id).replaceChildren();
  else byId(id).replaceChildren(svgElement(picture));
}

// The room that a call is drawn in. The floor is at y = 0.
function setCanvas(step) {
  if (drawn.canvas === step.canvas) return;
  drawn.canvas = step.canvas;
  const { memory, board, above, tall } = recordOf(pool[step.canvas]);
  for (const [name, value] of Object.entries({ memory, board, tall })) document.body.style.setProperty(`--${name}`, value);
  for (const [id, width] of Object.entries({ memory, board, second: board })) {
    byId(id).setAttribute("viewBox", `0 ${-above} ${width} ${tall}`);
  }
}

// Beside a diagram that needs all the room, a board takes only as much as this call draws of it.
function sizeBoards() {
  const widest = document.body.style.getPropertyValue("--board"), isTight = document.body.matches(".by-phase.folded");
  for (const picture of [byId("board"), byId("second")]) {
    const used = Number((isTight && picture.firstElementChild?.dataset.width) || widest);
    picture.viewBox.baseVal.width = used;
    picture.parentElement.style.setProperty("--board", used);
  }
}

// A list moves only as far as it must, or the second half of a double click would land elsewhere.
function markIn(list, item) {
  list.querySelector(".now")?.classList.remove("now");
  item.classList.add("now");
  const top = item.offsetTop - list.scrollTop;
  if (top < -item.offsetHeight / 2 || top + item.offsetHeight / 2 > list.clientHeight) {
    list.scrollTop = item.offsetTop - list.clientHeight / 2;
  } else {
    list.scrollTop += Math.min(top, Math.max(0, top + item.offsetHeight - list.clientHeight));
  }
}

// Where the diagram is taller than its room, its foot matters most: data and heights are there.
function revealMemory() {
  for (const box of [byId("figures"), ...(isAsking() ? [] : [byId("scroller")])]) {
    const excess = byId("memory").getBoundingClientRect().bottom - box.getBoundingClientRect().bottom;
    box.scrollTop = Math.max(0, box.scrollTop + excess);
  }
  if (document.body.matches(".by-phase")) revealCall();
}

// A lecture's canvas has room for its tallest call. If that overflows, each call shows its own foot.
function revealCall() {
  const box = byId("figures"), foot = byId("memory").firstElementChild.getBoundingClientRect().bottom;
  box.scrollTop += foot + 4 - box.getBoundingClientRect().bottom;
}

// A script's name for a board stands apart, since it may be any word, such as "board" or "before".
function caption(id, name, words) {
  if (name) byId(id).replaceChildren(element("code", {}, name), `: ${words}`);
  else byId(id).replaceChildren(words[0].toUpperCase() + words.slice(1));
}

function writeCaptions(slide) {
  const { board, original } = steps[slide.step], isByPhase = document.body.matches(".by-phase");
  caption("board-caption", board, "squares");
  caption("memory-caption", !byId("memory").querySelector(".holder") && board, "memory"); // of several boards
  caption("whose", isByPhase && board, "totals");
  if (slide.second === undefined) byId("second-caption").replaceChildren();
  else if (isByPhase) caption("second-caption", original, "the source");
  else caption("second-caption", slide.secondName, slide.secondName ? "squares" : "expected");
}

function writePhases(slide) {
  const own = slidesOf(slide.step).map((each) => each.name);
  byId("phases").replaceChildren(...(detour ? own : phases).map((name) => {
    const item = element("li", {}, name);
    item.classList.toggle("now", name === slide.name);
    item.classList.toggle("absent", !own.includes(name));
    return item;
  }));
}

listeners.push((slide) => {
  const step = steps[slide.step];
  setCanvas(step);
  for (const id of ["memory", "board", "second"]) draw(id, slide[id]);
  sizeBoards();
  byId("stage").className = slide.isQuestion ? "" : `p${slide.phase}`;
  document.body.classList.toggle("asking", isAsking());
  document.body.classList.toggle("gone-wrong", Boolean(slide.isAlarm));
  byId("count").textContent = `Step ${slide.step} of ${steps.length - 1}`;
  byId("call").textContent = step.call;
  byId("sentence").textContent = pool[slide.sentence];
  byId("sentence").scrollTop = 0;
  writeCaptions(slide);
  writePhases(slide);
  byId("shelf").innerHTML = pool[slide.shelf] ?? "";
  byId("slider").max = slides.length - 1;
  byId("slider").value = position;
  document.querySelectorAll("dd").forEach((cell, n) => {
    cell.textContent = slide.totals[n].toLocaleString("en");
  });
});
