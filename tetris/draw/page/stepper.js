"use strict";
const byId = (id) => document.getElementById(id);
const { parts, steps, first } = JSON.parse(byId("data").textContent);
const pages = steps.flatMap((step, number) =>
  step.pages.map(([phase, name, sentence, totals]) => ({ number, phase, name, sentence, totals })));
const startOf = (number) => pages.findIndex((page) => page.number === number);
const endOf = (number) => startOf(number) + steps[number].pages.length - 1;
let position = 0, drawn = -1, timer = null;

function drawStep(number) {
  const step = steps[number];
  for (const id of ["memory", "board"]) byId(id).innerHTML = step[id].map((n) => parts[n]).join("");
  byId("count").textContent = `Step ${number} of ${steps.length - 1}`;
  byId("call").textContent = step.call;
  const script = byId("script"), call = byId(step.place);
  script.querySelector(".now")?.classList.remove("now");
  call.classList.add("now");
  script.scrollTop = call.offsetTop - script.clientHeight / 2;
  drawn = number;
}

function show(index) {
  position = Math.max(0, Math.min(pages.length - 1, index));
  const { number, phase, name, sentence, totals } = pages[position];
  if (number !== drawn) drawStep(number);
  byId("stage").className = `p${phase}`;
  byId("sentence").textContent = sentence;
  byId("slider").value = position;
  const present = steps[number].pages.map((page) => page[1]);
  for (const item of byId("phases").children) {
    const label = item.textContent;
    item.className = label === name ? "now" : present.includes(label) ? "" : "absent";
  }
  document.querySelectorAll("dd").forEach((cell, n) => {
    cell.textContent = totals[n].toLocaleString("en");
  });
  try {
    history.replaceState(null, "", `#${number}-${name}`);
  } catch {
    // Sandboxed frames refuse, and so does Safari when pages turn quickly.
  }
}

function showFragment() {
  const [, digits, name] = location.hash.match(/^#(\d+)(?:-(\w+))?$/) ?? [];
  if (digits === undefined) return show(startOf(first));
  const number = Math.min(Number(digits), steps.length - 1);
  const exact = pages.findIndex((page) => page.number === number && page.name === name);
  show(exact < 0 ? endOf(number) : exact);
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = playing ? "Pause" : "Play";
  if (!playing) return;
  if (position === pages.length - 1) show(0);
  timer = setInterval(() => {
    show(position + 1);
    if (position === pages.length - 1) setPlaying(false);
  }, 1600);
}

function go(index) {
  setPlaying(false);
  show(index);
}

const actions = {
  back: () => go(position - 1),
  next: () => go(position + 1),
  "previous-call": () => go(startOf(Math.max(0, drawn - 1))),
  "next-call": () => go(endOf(drawn) + 1),
  play: () => setPlaying(timer === null),
  theme: () => document.documentElement.classList.toggle("dark"),
};
const keys = {
  ArrowLeft: actions.back, PageUp: actions.back, // a presenter's clicker sends the page keys
  ArrowRight: actions.next, PageDown: actions.next,
  ArrowUp: actions["previous-call"], ArrowDown: actions["next-call"],
  Home: () => go(0), End: () => go(pages.length), " ": actions.play,
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("slider").max = pages.length - 1;
byId("slider").oninput = (event) => go(Number(event.target.value));
byId("script").onclick = (event) => {
  const number = steps.findIndex((step) => step.place === event.target.id);
  if (number >= 0) go(startOf(number));
};
addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target.tagName === "BUTTON";
  if (!keys[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});
addEventListener("hashchange", showFragment);
if (matchMedia("(prefers-color-scheme: dark)").matches) actions.theme();
showFragment();
