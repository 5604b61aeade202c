// The slides in order, and which one is shown.
const listeners = [];
let slides = [], position = 0;
let detour = null; // the one call that is shown in a wrong order, as { step, order }

const isPredicting = () => document.body.matches(".predicting");
const isAsking = () => Boolean(slides[position].isQuestion);
const slidesOf = (step) => (detour?.step === step ? steps[step].wrongOrders[detour.order] : steps[step].slides);

function arrange() {
  const withQuestions = isPredicting();
  slides = steps.flatMap(({ quiz }, step) => {
    const questions = withQuestions && quiz ? [{ ...quiz.slide, isQuestion: true }] : [];
    return [...questions, ...slidesOf(step)].map((slide) => ({ ...slide, step }));
  });
}

function setDetour(step, order) {
  detour = steps[step].wrongOrders?.[order] ? { step, order } : null;
  arrange();
}

const startOf = (step) => slides.findIndex((slide) => slide.step === step);
const endOf = (step) => slides.findLastIndex((slide) => slide.step === step);
const indexOf = (step, name) => slides.findIndex((slide) => slide.step === step && slide.name === name);

function show(index) {
  position = Math.max(0, Math.min(slides.length - 1, index));
  // The next call starts from a right board, so a wrong order ends with its own call.
  // A question is always about the right order.
  const { step, name } = slides[position];
  if (detour && (detour.step !== step || isAsking())) {
    setDetour(detour.step, null);
    position = indexOf(step, name); // the two orders may differ in length
  }
  for (const listener of listeners) listener(slides[position]);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The site shows this page in a frame with no address or storage of its own. It lends an `address`,
// what is `stored` and perhaps a `step` to open at, in the frame's name, and is told of changes.
const lentText = window.name.match(/^tetris-site (.*)/s)?.[1];
const lent = lentText && { address: "", stored: {}, ...JSON.parse(lentText) };

function tellSite(change) {
  Object.assign(lent, change);
  parent.postMessage(change, "*");
}

// `storage` is "localStorage" or "sessionStorage". A sandboxed frame may not even look at either.
function remembered(storage, key, value) {
  if (lent) return value === undefined ? lent.stored[key] ?? null : tellSite({ stored: { ...lent.stored, [key]: value } });
  try {
    return value === undefined ? window[storage].getItem(key) : window[storage].setItem(key, value);
  } catch {
    return null;
  }
}
