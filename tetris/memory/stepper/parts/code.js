// The statements of a phase in C++ or Python, and the wrong orders.
const LANGUAGES = ["cpp", "python", "no-code"], ORDERS = ["free-first", "no-free", "shallow"];
const LANGUAGE_NAMES = { cpp: "C++", python: "Python", "no-code": "No code" };
let chosenLanguage; // until there is a choice, C++ is shown if there is room
let hasRoomForCode = true;

const language = () => chosenLanguage ?? (hasRoomForCode ? "cpp" : "no-code");

function chooseLanguage(chosen) {
  chosenLanguage = document.body.matches(".by-phase") ? chosen : undefined;
}

function nextLanguage() {
  chooseLanguage(LANGUAGES[(LANGUAGES.indexOf(language()) + 1) % LANGUAGES.length]);
  show(position);
}

// A wrong order opens at its first wrong statement.
function toggleOrder(order) {
  const { step, name } = slides[position];
  if (!steps[step].wrongOrders?.[order]) return;
  setDetour(step, detour?.order === order ? null : order);
  const wanted = detour ? { "free-first": "free", "no-free": "repoint", shallow: "share" }[order] : name;
  go(indexOf(step, wanted) >= 0 ? indexOf(step, wanted) : endOf(step));
}

function whyNoWrongOrder(step) {
  if (step > lastWrongStep) return `This wrong order is drawn up to step ${lastWrongStep}`;
  return "This mistake cannot be shown on this call";
}

function showOrders(step) {
  for (const order of ORDERS) {
    const button = byId(order);
    button.disabled = !steps[step].wrongOrders?.[order];
    button.title = button.disabled ? whyNoWrongOrder(step) : button.dataset.title;
    button.setAttribute("aria-checked", detour?.order === order);
  }
  // A copy reads another board, so it may free first. Its own mistake takes that button's place.
  byId("shallow").hidden = !steps[step].original;
  byId("free-first").hidden = !byId("shallow").hidden;
  for (const entry of byId("legend").querySelectorAll("[data-order]")) entry.hidden = entry.dataset.order !== detour?.order;
}

function showCode(slide) {
  const shown = detour ? "cpp" : language(); // Python frees by itself, so these mistakes do their harm in C++
  byId("language").textContent = LANGUAGE_NAMES[language()];
  byId("code").hidden = shown === "no-code" || isAsking() || !document.body.matches(".by-phase");
  const why = detour && language() === "python" ? " (Python frees by itself)" : "";
  byId("code-note").textContent = `${detour ? "Wrong order: " : ""}${LANGUAGE_NAMES[shown]}${why} ${pool[slide.note] ?? ""}`;
  const statements = slide[shown]?.map((number) => element("pre", {}, pool[number]));
  byId("statements").replaceChildren(...(statements ?? ["No code is shown: this call is not just the five steps."]));
  showOrders(slide.step);
}

listeners.push(showCode);
