// The slides in order, and which one is shown.
const byId = (id) => document.getElementById(id);
const { pool, steps, opening } = JSON.parse(byId("data").textContent);
const FIELDS = ["name", "phase", "sentence", "totals", "memory", "board", "caption", "second",
  "shelf", "file", "line", "focus", "isStop", "isAlarm"];
const POOLED = ["name", "sentence", "totals", "caption", "shelf"];
const listeners = [];
let slides = [], position = 0;

function unpack(values, step) {
  const slide = Object.fromEntries(FIELDS.map((field, n) => [field, values[n]]));
  for (const field of POOLED) slide[field] = pool[slide[field]];
  return { ...slide, step };
}

function arrange(withQuestions) {
  slides = steps.flatMap(({ quiz, slides }, step) =>
    [...(withQuestions && quiz ? [quiz[0]] : []), ...slides].map((values) => unpack(values, step)));
}

const startOf = (step) => slides.findIndex((slide) => slide.step === step);
const endOf = (step) => slides.findLastIndex((slide) => slide.step === step);
const indexOf = (step, name) => slides.findIndex((slide) => slide.step === step && slide.name === name);

function show(index) {
  position = Math.max(0, Math.min(slides.length - 1, index));
  for (const listener of listeners) listener(slides[position]);
}
