// Predict mode: before each call, the student says what will be freed and allocated.
// By step: the `draft` in the form, the answer that was last `checked`, and `wasRightAtFirst`.
// That is null if they saw the solution before they answered, and so have no first try.
// It outlasts a reload but not the tab, so the next student at the same computer starts afresh.
const ANSWERS = `tetris-answers-${quizId}`;
let tries = JSON.parse(remembered("sessionStorage", ANSWERS)) ?? {};
let asked = null, marked = null; // the step in the form, and the answer in the marking

const saveTries = () => remembered("sessionStorage", ANSWERS, JSON.stringify(tries));

function setPredicting(wanted) {
  const on = wanted && steps.some((step) => step.quiz);
  document.body.classList.toggle("predicting", on);
  byId("predict").setAttribute("aria-checked", on);
  arrange();
}

function togglePredicting() {
  const { step, name, isQuestion } = slides[position];
  setPredicting(!isPredicting());
  go(isPredicting() || isQuestion ? startOf(step) : indexOf(step, name));
  rearrange();
}

function forgetAnswers() {
  tries = {};
  asked = null;
  saveTries();
  go(0);
}

function card({ array, oldSize }, draft) {
  const box = element("input", { type: "checkbox", name: array, checked: Boolean(draft?.freed[array]) });
  const size = element("input", {
    type: "text", name: array, value: draft?.sizes[array] ?? "", placeholder: "none", inputMode: "numeric",
    maxLength: 12, title: "A whole number, or blank for no new array", autocomplete: "off",
  });
  box.setAttribute("aria-label", `${array} is freed`);
  size.setAttribute("aria-label", `size of the new ${array}`);
  const fate = oldSize === null ? element("span", { className: "fate" }) : element("label", { className: "fate" }, box, "freed");
  const now = element("small", {}, oldSize === null ? "no array" : `size ${oldSize}`);
  return element("div", { className: "card" }, element("p", {}, element("b", {}, array), now), fate, size);
}

function answerInForm() {
  const answer = { freed: {}, sizes: {} };
  for (const { type, name, checked, value } of byId("cards").querySelectorAll("input")) {
    if (checked) answer.freed[name] = true;
    if (type === "text" && value) answer.sizes[name] = value;
  }
  return answer;
}

const isFormEmpty = () => Object.values(answerInForm()).every((part) => !Object.keys(part).length);

// An empty form is an answer too, so the button says what it would mean.
function describeForm() {
  byId("answer").textContent = isFormEmpty() ? "Check: none freed or new" : "Check";
  const first = tries[asked]?.wasRightAtFirst;
  if (first === null) byId("notice").textContent = "You have seen the solution, so this does not count in the score.";
  else byId("notice").textContent = first === undefined ? "" : "Only the first try counts in the score.";
}

function ask(step) {
  if (asked !== step) {
    byId("cards").replaceChildren(...questionsOf(step).map((each) => card(each, tries[step]?.draft)));
    byId("cards").scrollTop = 0;
  }
  asked = step;
  describeForm();
  byId("scroller").scrollTop = 0;
}

function showScore() {
  const firsts = Object.values(tries).filter((each) => typeof each.wasRightAtFirst === "boolean");
  const right = firsts.filter((each) => each.wasRightAtFirst).length;
  byId("tally").textContent = `Score: ${right} ${right === 1 ? "call" : "calls"} right, ${firsts.length - right} wrong`;
}

byId("quiz").oninput = ({ target }) => {
  if (target.type === "text" && /\D/.test(target.value)) target.value = target.value.replace(/\D/g, "");
  tries[asked] = { ...tries[asked], draft: answerInForm() };
  saveTries();
  describeForm();
};

// Enter leads into the form, so a second Enter must not hand it in empty.
byId("cards").onkeydown = (event) => {
  if (event.key !== "Enter" || !(isFormEmpty() || event.repeat)) return;
  event.preventDefault();
  if (isFormEmpty()) byId("notice").textContent = "The form is empty. If no array is freed or new, press Check.";
};

function handIn(step) {
  const checked = answerInForm(), isRight = marksOf(step, checked).every((each) => each.isRight);
  tries[step] = { wasRightAtFirst: isRight, ...tries[step], checked };
  saveTries();
}

function loseFirstTry(step) {
  tries[step] = { wasRightAtFirst: null, ...tries[step] };
  saveTries();
}

// To move on, by any key or button, is to hand in what is typed. To leave predict mode is to give it up.
function leaveQuestion() {
  if (!isFormEmpty()) (isPredicting() ? handIn : loseFirstTry)(asked);
  byId("scroller").scrollTop = 0;
}

byId("quiz").onsubmit = (event) => {
  event.preventDefault();
  handIn(asked);
  go(position + 1);
};

listeners.push(({ step }) => {
  const movesOn = step > asked || (step === asked && !isAsking());
  if (asked !== null && movesOn && !byId("quiz").hidden) leaveQuestion();
  if (isPredicting() && !isAsking()) loseFirstTry(step); // its solution is shown, by whatever way
});
listeners.push(({ step }) => {
  const checked = isPredicting() && !isAsking() && tries[step]?.checked;
  if (!isAsking() && document.activeElement.closest("#quiz")) document.activeElement.blur();
  byId("quiz").hidden = !isAsking();
  byId("marking").hidden = !checked;
  if (isAsking()) ask(step);
  if (checked && checked !== marked) showMarks(marksOf(step, checked));
  byId("unscored").hidden = tries[step]?.wasRightAtFirst !== null;
  marked = checked;
  showScore();
});
