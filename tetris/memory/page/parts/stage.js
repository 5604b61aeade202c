// Puts a slide on the screen.
const drawn = {};

function svgElement(number) {
  const { tag, text, children = [], ...attributes } = pool[number];
  const made = document.createElementNS(byId("memory").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...(text ? [text] : children.map(svgElement)));
  return made;
}

function draw(id, picture) {
  if (drawn[id] === picture) return;
  drawn[id] = picture;
  if (picture === undefined) byId(id).replaceChildren();
  else byId(id).replaceChildren(svgElement(picture));
}

// A list moves only when it must, or the second half of a double click would land elsewhere.
function markIn(list, item) {
  list.querySelector(".now")?.classList.remove("now");
  item.classList.add("now");
  const top = item.offsetTop - list.scrollTop;
  if (top < -item.offsetHeight / 2 || top + item.offsetHeight / 2 > list.clientHeight) {
    list.scrollTop = item.offsetTop - list.clientHeight / 2;
  }
}

function bringIntoView(x) {
  const view = byId("memory-window");
  if (x && (x < view.scrollLeft + 50 || x > view.scrollLeft + view.clientWidth - 70)) {
    view.scrollLeft = x - view.clientWidth / 3;
  }
}

// Where the diagram is taller than its room, its foot matters most: data and heights are there.
function revealMemory() {
  for (const box of [byId("figures"), ...(isAsking() ? [] : [byId("scroller")])]) {
    const excess = byId("memory").getBoundingClientRect().bottom - box.getBoundingClientRect().bottom;
    box.scrollTop = Math.max(0, box.scrollTop + excess);
  }
}

function writeCaptions(slide) {
  const { board } = steps[slide.step], named = board && ` ${board}`;
  byId("board-caption").textContent = `Board${named}`;
  byId("memory-caption").textContent = named ? `Memory of${named}` : "Memory";
  byId("second-caption").textContent = slide.caption ?? "";
  byId("whose").textContent = named && document.body.matches(".by-phase") ? `Totals of${named}:` : "Totals:";
}

listeners.push((slide) => {
  const step = steps[slide.step];
  for (const id of ["memory", "board", "second"]) draw(id, slide[id]);
  byId("stage").className = slide.isQuestion ? "" : `p${slide.phase}`;
  byId("count").textContent = `Step ${slide.step} of ${steps.length - 1}`;
  byId("call").textContent = step.call;
  byId("sentence").textContent = pool[slide.sentence];
  byId("sentence").className = slide.isAlarm ? "alarm" : "";
  writeCaptions(slide);
  byId("shelf").innerHTML = pool[slide.shelf] ?? "";
  byId("slider").max = slides.length - 1;
  byId("slider").value = position;
  if (drawn.step !== slide.step) markIn(byId("script"), byId(step.place));
  drawn.step = slide.step;
  for (const item of byId("phases").children) {
    const phase = Number(item.dataset.phase);
    item.classList.toggle("now", phase === slide.phase);
    item.classList.toggle("absent", !step.slides.some((each) => each.phase === phase));
  }
  document.querySelectorAll("dd").forEach((cell, n) => {
    cell.textContent = slide.totals[n].toLocaleString("en");
  });
  if (!slide.isQuestion) bringIntoView(slide.focus);
});
