// Buttons, keys and the clock.
let timer = null;

function setPlaying(playing) {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = playing ? "Pause" : "Play";
  if (!playing) return;
  if (position === slides.length - 1) show(0);
  timer = setInterval(() => {
    show(position + 1);
    if (position === slides.length - 1 || isAsking()) setPlaying(false);
  }, document.body.matches(".by-line") ? 500 : 1600);
}

function go(index) {
  setPlaying(false);
  show(index);
}

const stepNow = () => slides[position].step;
const enterForm = () => byId("quiz").querySelector("input").focus();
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
  retry: () => {
    go(startOf(stepNow()));
    enterForm(); // the button has gone, and the focus with it
  },
  "start-over": forgetAnswers,
  language: nextLanguage,
  "free-first": () => toggleOrder("free-first"),
  "no-free": () => toggleOrder("no-free"),
  shallow: () => toggleOrder("shallow"),
  fold: toggleFolded,
  theme: () => remembered("localStorage", "tetris-theme", document.documentElement.classList.toggle("dark") ? "dark" : "light"),
};
const keys = {
  ArrowLeft: actions.back, PageUp: actions.back, // a presenter's clicker sends the page keys
  ArrowRight: actions.next, PageDown: actions.next,
  ArrowUp: actions["previous-call"], ArrowDown: actions["next-call"],
  Home: () => go(0), End: () => go(slides.length), " ": actions.play,
  e: ({ shiftKey }) => go(nextWhere((slide) => slide.isStop, shiftKey ? -1 : 1)),
  c: actions.language, f: actions["free-first"], n: actions["no-free"], h: actions.shallow,
  l: actions["over-loop"], m: actions["next-alarm"], p: actions.predict, s: actions.fold,
  Enter: () => isAsking() && enterForm(),
};

function hasRoomToScroll(box, key) {
  const down = { ArrowDown: 1, PageDown: 1, End: 1, ArrowUp: -1, PageUp: -1, Home: -1 }[key];
  const right = { ArrowRight: 1, ArrowLeft: -1 }[key], { overflowX, overflowY } = getComputedStyle(box);
  if (down && overflowY === "auto") return (down > 0 ? box.scrollHeight - box.clientHeight - box.scrollTop : box.scrollTop) >= 1;
  if (right && overflowX === "auto") return (right > 0 ? box.scrollWidth - box.clientWidth - box.scrollLeft : box.scrollLeft) >= 1;
  return false;
}

// A list or a picture that has the focus scrolls by key, or what holds it does, for as long as it can.
function scrolls({ target, key }) {
  if (target.matches("button, input, summary")) return false;
  if (!key.startsWith("Arrow") && !target.matches(".listing, #marking")) return false; // a clicker must go on working
  for (let box = target; box.closest("#scroller"); box = box.parentElement) {
    if (hasRoomToScroll(box, key)) return true;
  }
  return false;
}

// A control keeps only the keys that it has a use for.
function belongsToControl({ target, key }) {
  if (target.matches("#quiz [type=text]")) return !["PageUp", "PageDown"].includes(key);
  return target.matches("button, summary, #quiz input") && [" ", "Enter"].includes(key);
}

addEventListener("keydown", (event) => {
  const { target, key = "", altKey, ctrlKey, metaKey } = event;
  const action = keys[key.length === 1 ? key.toLowerCase() : key]; // so that Caps Lock changes nothing
  if (key === "Escape") target.blur();
  if (!action || belongsToControl(event) || scrolls(event) || altKey || ctrlKey || metaKey) return;
  event.preventDefault();
  action(event);
});
// The site hands on a key that was pressed while the focus was outside this frame.
if (lent) addEventListener("message", ({ source, data }) => source === parent && keys[data.key]?.({}));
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
  rearrange();
});

// A report follows the system's preference as it changes, so a replay within it must too.
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
function showTheme() {
  const theme = remembered("localStorage", "tetris-theme") ?? (prefersDark.matches && "dark");
  document.documentElement.classList.toggle("dark", theme === "dark");
}
prefersDark.onchange = showTheme;
showTheme();
if (lent) byId("theme").remove(); // the site around it follows the system
showAddress();
byId("next-alarm").disabled = !slides.some((slide) => slide.isAlarm);
fitToScreen();
