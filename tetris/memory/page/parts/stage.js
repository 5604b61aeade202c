// Puts a slide on the screen.
const drawn = {};

function draw(id, picture) {
  if (drawn[id] === picture) return;
  drawn[id] = picture;
  byId(id).innerHTML = pool[picture].flatMap((part) => pool[part]).map((tag) => pool[tag]).join("");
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

listeners.push((slide) => {
  const step = steps[slide.step], named = step.board && ` ${step.board}`;
  for (const id of ["memory", "board", "second"]) draw(id, slide[id]);
  byId("stage").className = `p${slide.phase}`;
  byId("count").textContent = `Step ${slide.step} of ${steps.length - 1}`;
  byId("call").textContent = step.call;
  byId("sentence").textContent = slide.sentence;
  byId("sentence").className = slide.isAlarm ? "alarm" : "";
  byId("board-caption").textContent = `Board${named}`;
  byId("memory-caption").textContent = named ? `Memory of${named}` : "Memory";
  byId("second-caption").textContent = slide.caption;
  byId("whose").textContent = named && document.body.matches(".by-phase") ? `Totals of${named}:` : "Totals:";
  byId("shelf").innerHTML = slide.shelf;
  byId("slider").max = slides.length - 1;
  byId("slider").value = position;
  if (drawn.step !== slide.step) markIn(byId("script"), byId(step.place));
  drawn.step = slide.step;
  const present = step.slides.map((values) => pool[values[0]]);
  for (const item of byId("phases").children) {
    const label = item.textContent;
    item.className = label === slide.name ? "now" : present.includes(label) ? "" : "absent";
  }
  document.querySelectorAll("dd").forEach((cell, n) => {
    cell.textContent = slide.totals[n].toLocaleString("en");
  });
  if (slide.phase) bringIntoView(slide.focus);
});
