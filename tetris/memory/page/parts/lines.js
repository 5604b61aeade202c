// A student's source beside the diagram, and the ways to skip through it.
listeners.push((slide) => {
  const lists = [...byId("sources").children];
  // When a call has returned, the list stays at the last line that ran.
  const { file, line } = slide.line ? slide : slides[nextWhere((each) => each.line, -1)];
  const list = lists[file], item = list?.children[line - 1];
  byId("where").textContent = slide.line ? `${list.dataset.file}:${line}` : "";
  byId("sources").querySelector(".now")?.removeAttribute("class");
  if (!item) return;
  for (const each of lists) each.hidden = each !== list;
  markIn(list, item);
  item.classList.toggle("now", Boolean(slide.line));
  item.classList.toggle("alarm", Boolean(slide.line && slide.isAlarm));
});

function nextWhere(wanted, direction = 1) {
  for (let index = position + direction; slides[index]; index += direction) {
    if (wanted(slides[index])) return index;
  }
  return position;
}

// The loop is the lines between this one and its nearest other run, and any that lie among them in the file.
function afterLoop() {
  const here = slides[position], key = (slide) => `${slide.file}:${slide.line}`;
  const again = (slide) => slide.step === here.step && key(slide) === key(here);
  const runs = [nextWhere(again), nextWhere(again, -1)].filter((index) => index !== position);
  const [other = position] = runs.sort((a, b) => Math.abs(a - position) - Math.abs(b - position));
  const round = slides.slice(Math.min(position, other), Math.max(position, other) + 1);
  const linesOfRound = new Set(round.map(key));
  const near = round.filter((slide) => slide.file === here.file).map((slide) => slide.line);
  const [first, last] = [Math.min(...near), Math.max(...near)];
  const inside = (slide) =>
    linesOfRound.has(key(slide)) || (slide.file === here.file && slide.line >= first && slide.line <= last);
  return nextWhere((slide) => slide.step !== here.step || slide.isAlarm || !inside(slide));
}
