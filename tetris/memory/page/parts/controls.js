// Buttons, keys and the clock.
let timer = null;

function setPlaying(playing, until = slides.length - 1) {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = playing ? "Pause" : "Play";
  if (!playing) return;
  if (position === slides.length - 1) show(0);
  timer = setInterval(() => {
    show(position + 1);
    if (position >= until || isAsking()) setPlaying(false);
  }, document.body.matches(".by-line") ? 500 : 1600);
}

function go(index) {
  setPlaying(false);
  show(index);
}

function remembered(key, value) {
  try {
    return value === undefined ? localStorage.getItem(key) : localStorage.setItem(key, value);
  } catch {
    return null; // a sandboxed frame has no storage
  }
}

function setFolded(folded) {
  document.body.classList.toggle("folded", folded);
  byId("fold").setAttribute("aria-expanded", !folded);
  if (!folded) markIn(byId("script"), byId(steps[slides[position].step].place));
}

const stepNow = () => slides[position].step;
const actions = {
  back: () => go(position - 1),
  next: () => go(position + 1),
  "previous-call": () => go(startOf(slides[Math.max(0, position - 1)].step)),
  "next-call": () => go(endOf(stepNow()) + 1),
  "next-event": () => go(nextWhere((slide) => slide.isStop)),
  "over-loop": () => go(afterLoop()),
  "next-alarm": () => {
    const later = nextWhere((slide) => slide.isAlarm), first = slides.findIndex((slide) => slide.isAlarm);
    go(later === position && first >= 0 ? first : later);
  },
  play: () => setPlaying(timer === null),
  predict: togglePredicting,
  fold: () => setFolded(!document.body.matches(".folded")),
  theme: () => remembered("tetris-theme", document.documentElement.classList.toggle("dark") ? "dark" : "light"),
};
const keys = {
  ArrowLeft: actions.back, PageUp: actions.back, // a presenter's clicker sends the page keys
  ArrowRight: actions.next, PageDown: actions.next,
  ArrowUp: actions["previous-call"], ArrowDown: actions["next-call"],
  Home: () => go(0), End: () => go(slides.length), " ": actions.play,
  e: actions["next-event"], E: () => go(nextWhere((slide) => slide.isStop, -1)),
  l: actions["over-loop"], m: actions["next-alarm"], p: actions.predict, s: actions.fold,
  Enter: () => isAsking() && byId("quiz").querySelector("input:enabled,button").focus(),
};

// A list that has the focus scrolls by key, for as long as it can.
function scrolls({ target, key }) {
  const down = { ArrowDown: 1, PageDown: 1, End: 1, ArrowUp: -1, PageUp: -1, Home: -1 }[key];
  const room = down > 0 ? target.scrollHeight - target.clientHeight - target.scrollTop : target.scrollTop;
  return target.matches(".listing") && down && room >= 1;
}

addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isTheirs = target.closest("#quiz") || ([" ", "Enter"].includes(key) && target.matches("button"));
  if (key === "Escape") target.blur();
  if (!keys[key] || isTheirs || scrolls(event) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[key]();
});
// After a click, the keys belong to the lecture again and not to what was clicked.
addEventListener("click", (event) => {
  if (event.detail && !event.target.closest("#quiz")) document.activeElement.blur();
});
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("slider").oninput = (event) => go(Number(event.target.value));
byId("script").onclick = (event) => {
  const place = (event.target.closest("a") ?? event.target.closest("li")?.querySelector("a"))?.id;
  const step = steps.findIndex((each) => each.place === place);
  if (step < 0 || event.detail > 1) return;
  jump(startOf(step));
  revealMemory();
};
addEventListener("hashchange", () => {
  setPlaying(false);
  showAddress();
});

const theme = remembered("tetris-theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark");
document.documentElement.classList.toggle("dark", theme === "dark");
showAddress();
byId("next-alarm").disabled = !slides.some((slide) => slide.isAlarm);

// In a frame, the page may have no size until some time after it has loaded.
const sizing = new ResizeObserver(() => {
  if (byId("memory-window").clientWidth) settle();
});
function settle() {
  const view = byId("memory-window");
  sizing.disconnect();
  if (document.body.matches(".by-phase") && view.scrollWidth > view.clientWidth) setFolded(true);
  drawn.step = null;
  show(position);
  revealMemory();
}
if (byId("memory-window").clientWidth) settle();
else sizing.observe(byId("memory-window"));
