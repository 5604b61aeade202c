// A student's source beside the diagram, and the ways to skip through it.
function showLine(slide) {
  const lists = [...byId("sources").children];
  // When a call has returned, the list stays at the last line that ran.
  const { file, line } = slide.line ? slide : slides[nextWhere((each) => each.line, -1)];
  const list = lists[file], item = list?.children[line - 1];
  byId("where").textContent = slide.line ? `${list.dataset.file}:${line}` : "";
  byId("over-loop").disabled = slide.afterLoop === undefined;
  byId("sources").querySelector(".now")?.removeAttribute("class");
  if (!item) return;
  for (const each of lists) each.hidden = each !== list;
  item.classList.toggle("now", Boolean(slide.line));
  item.classList.toggle("alarm", Boolean(slide.line && slide.isAlarm));
  const top = item.offsetTop - list.scrollTop, spare = list.clientHeight - item.offsetHeight;
  if (top < 4 || top > spare - 4) list.scrollTop = item.offsetTop - Math.max(0, spare / 2);
}

function nextWhere(wanted, direction = 1) {
  for (let index = position + direction; slides[index]; index += direction) {
    if (wanted(slides[index])) return index;
  }
  return position;
}

// The first slide past the innermost loop, or a mistake on the way there.
function afterLoop() {
  const { step, afterLoop: number } = slides[position];
  if (number === undefined) return position;
  const end = Math.min(startOf(step) + number, endOf(step)), alarm = nextWhere((slide) => slide.isAlarm);
  return alarm > position ? Math.min(alarm, end) : end;
}
