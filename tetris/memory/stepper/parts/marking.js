// Marks a student's answer to one call. An answer is { freed: {array: true}, sizes: {array: "9"} }.
function questionsOf(step) {
  return steps[step].quiz.questions.map((number) => recordOf(pool[number]));
}

// A mark is left out where the student rightly said nothing.
function markFate({ array, isFreed, whyFreed }, answer) {
  const saidFreed = Boolean(answer.freed[array]);
  if (!isFreed && !saidFreed) return null;
  return { isRight: saidFreed === isFreed, words: `${array} is ${isFreed ? "freed" : "not freed"}: ${pool[whyFreed]}.` };
}

function markSize({ array, size, whySize, keptSize }, answer) {
  const given = Number(answer.sizes[array]) || 0, why = pool[whySize];
  if (size) {
    const instead = given && given !== size ? `, not ${given}` : "";
    return { isRight: given === size, words: `the new ${array} has size ${size}${instead}: ${why}.` };
  }
  if (!given) return null;
  // Not freed, and as large as before: that says that the array stays, which is right.
  if (given === keptSize && !answer.freed[array]) {
    return { isRight: true, words: `${array} keeps its array of ${keptSize}, so a blank would do.` };
  }
  return { isRight: false, words: `${array} gets no new array: ${why}.` };
}

function marksOf(step, answer) {
  return questionsOf(step).flatMap((each) => [markFate(each, answer), markSize(each, answer)]).filter(Boolean);
}

// Every wrong line shows. The right ones can be opened.
function showMarks(marks) {
  const wrong = marks.filter((each) => !each.isRight), right = marks.filter((each) => each.isRight);
  const list = (some, className, sign) =>
    element("ul", { className }, ...some.map(({ words }) => element("li", {}, `${sign} ${words}`)));
  let verdict = wrong.length ? `${wrong.length} wrong, ${right.length} right.` : "All right.";
  if (!marks.length) verdict = "Right: no array is freed, and none is new.";
  byId("verdict").textContent = verdict;
  byId("retry").hidden = !wrong.length;
  byId("marks").replaceChildren(list(wrong, "wrong", "✗ Wrong. In fact,"));
  if (right.length) {
    const summary = element("summary", {}, `${right.length} right, and why`);
    byId("marks").append(element("details", {}, summary, list(right, "right", "✓ Right:")));
  }
  byId("marking").scrollTop = 0;
}
