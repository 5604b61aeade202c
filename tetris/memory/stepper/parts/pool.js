// The page's data. painter.py names its fields, and pool.py says how it is packed.
const byId = (id) => document.getElementById(id);
const { pool, shapes, steps, opening, phases, lastWrongStep, geometry, quizId } = JSON.parse(byId("data").textContent);

const recordOf = ([names, ...values]) => Object.fromEntries(pool[names].map((name, number) => [name, values[number]]));

for (const step of steps) {
  step.slides = step.slides.map(recordOf);
  if (step.quiz) step.quiz.slide = recordOf(step.quiz.slide);
  for (const order in step.wrongOrders) step.wrongOrders[order] = step.wrongOrders[order].map(recordOf);
}

const shapeOf = (code) => shapes[26 * parseInt(`0${code.slice(0, -1)}`, 36) + parseInt(code.at(-1), 36) - 10];

function svgElement(code) {
  const parts = shapeOf(code).match(/.*?[A-Z]/g), isChild = (part) => typeof shapeOf(part) === "string";
  const { tag, text, ...attributes } = Object.fromEntries(parts.filter((part) => !isChild(part)).map(shapeOf));
  const made = document.createElementNS(byId("memory").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...(text ? [text] : parts.filter(isChild).map(svgElement)));
  return made;
}
