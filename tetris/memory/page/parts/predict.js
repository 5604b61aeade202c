// Predict mode: before each call, the student says what will be freed and allocated.
const marks = new Map(); // by step: how the first try went
const drafts = new Map(); // by step: its inputs, so that looking back loses no answer
const isPredicting = () => document.body.matches(".predicting");
const isAsking = () => Boolean(slides[position].isQuestion);

function setPredicting(wanted) {
  const on = wanted && steps.some((step) => step.quiz);
  document.body.classList.toggle("predicting", on);
  byId("predict").setAttribute("aria-checked", on);
  arrange(on);
}

function togglePredicting() {
  const { step, name, isQuestion } = slides[position];
  setPredicting(!isPredicting());
  go(isPredicting() || isQuestion ? startOf(step) : indexOf(step, name));
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function questionsOf(step) {
  const question = (number) => ({ ...pool[number], why: pool[pool[number].why] });
  const { oldArrays, newArrays } = steps[step].quiz;
  return { oldArrays: oldArrays.map(question), newArrays: newArrays.map(question) };
}

function ask(step) {
  if (!drafts.has(step)) {
    const { oldArrays, newArrays } = questionsOf(step);
    drafts.set(step, [
      oldArrays.map(({ array, size }) =>
        element("label", {}, element("input", { type: "checkbox", name: array }), `${array} (${size})`)),
      newArrays.map(({ array }) => element("label", {}, array, element("input",
        { name: array, inputMode: "numeric", pattern: " *[0-9]* *", title: "A whole number, or nothing", autocomplete: "off" }))),
    ]);
  }
  ["freed", "sizes"].forEach((id, n) => {
    byId(id).lastChild.replaceChildren(...drafts.get(step)[n]);
    byId(id).hidden = !drafts.get(step)[n].length;
  });
}

function marked(step) {
  const { oldArrays, newArrays } = questionsOf(step);
  const [boxes, fields] = drafts.get(step).map((labels) => labels.map((label) => label.control));
  const fates = oldArrays.map(({ array, freed, why }, n) => ({
    matters: freed || boxes[n].checked,
    right: boxes[n].checked === freed,
    words: `${array} is ${freed ? "freed" : "not freed"}: ${why}.`,
  }));
  const sizes = newArrays.map(({ array, size, why }, n) => {
    const given = Number(fields[n].value), instead = given && given !== size ? `, not ${given}` : "";
    const words = size ? `The new ${array} has size ${size}${instead}` : `${array} gets no new array`;
    return { matters: size || given, right: given === size, words: `${words}: ${why}.` };
  });
  const answers = [...fates, ...sizes].filter((each) => each.matters);
  return [...answers.filter((each) => !each.right), ...answers.filter((each) => each.right)];
}

function showMarking(answers) {
  const wrong = answers.filter((each) => !each.right).length;
  let verdict = wrong ? `${answers.length - wrong} of ${answers.length} right.` : "All right.";
  if (!answers.length) verdict = "Right: no array is freed, and none is new.";
  const items = answers.map(({ right, words }) =>
    element("li", { className: right ? "right" : "wrong" }, `${right ? "✓ Right" : "✗ Wrong"}. ${words}`));
  byId("marking").replaceChildren(element("strong", {}, verdict), element("ul", {}, ...items));
}

byId("quiz").onsubmit = (event) => {
  event.preventDefault();
  const { step } = slides[position];
  if (!marks.has(step)) marks.set(step, marked(step));
  for (const label of drafts.get(step).flat()) label.control.disabled = true;
  document.activeElement.blur();
  go(position + 1);
  if (position < endOf(step)) setPlaying(true, endOf(step));
  byId("scroller").scrollTop = 0;
};

listeners.push(({ step }) => {
  const rights = [...marks.values()].filter((answers) => answers.every((each) => each.right));
  document.body.classList.toggle("asking", isAsking());
  byId("quiz").hidden = !isAsking();
  byId("marking").hidden = isAsking() || !isPredicting() || !marks.has(step);
  byId("tally").textContent = isPredicting() ? `${rights.length} of ${marks.size} calls predicted` : "";
  if (isAsking()) byId("scroller").scrollTop = 0;
  if (isAsking()) ask(step);
  else if (marks.has(step)) showMarking(marks.get(step));
});
