// The slides in order, and which one is shown. painter.py writes the data and names its fields.
const byId = (id) => document.getElementById(id);
const { pool, steps, opening } = JSON.parse(byId("data").textContent);
const listeners = [];
let slides = [], position = 0;

function arrange(withQuestions) {
  slides = steps.flatMap(({ quiz, slides: own }, step) => {
    const questions = withQuestions && quiz ? [{ ...quiz.slide, isQuestion: true }] : [];
    return [...questions, ...own].map((slide) => ({ ...slide, step }));
  });
}

const startOf = (step) => slides.findIndex((slide) => slide.step === step);
const endOf = (step) => slides.findLastIndex((slide) => slide.step === step);
const indexOf = (step, name) => slides.findIndex((slide) => slide.step === step && slide.name === name);

function show(index) {
  position = Math.max(0, Math.min(slides.length - 1, index));
  for (const listener of listeners) listener(slides[position]);
}
