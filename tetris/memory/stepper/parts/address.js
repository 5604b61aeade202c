// Keeps the position in the address, as #4-copy, and any settings after it, as in #4-guess&predict.
// Browsers ignore a page that writes it too often, so a burst is written when it stops.
const BURST = 40, WRITES_A_SECOND = 2;
let allowance = BURST, counted = performance.now(), overdue = null, isJumping = false;

function writeAddress() {
  const { step, name } = slides[position];
  const address = [`${step}-${name}`, isPredicting() && "predict", chosenLanguage, detour?.order].filter(Boolean).join("&");
  clearTimeout(overdue);
  try {
    if (lent) tellSite({ address });
    else history[isJumping ? "pushState" : "replaceState"](null, "", `#${address}`);
  } catch {
    // A sandboxed frame has no address of its own.
  }
}

listeners.push(() => {
  const now = performance.now();
  allowance = Math.min(BURST, allowance + ((now - counted) / 1000) * WRITES_A_SECOND);
  counted = now;
  clearTimeout(overdue);
  if (allowance < 1 && !isJumping) {
    overdue = setTimeout(writeAddress, 120);
    return;
  }
  allowance -= 1;
  writeAddress();
});

// Leaves the present slide in the browser's history, so that Back returns to it.
function jump(index) {
  writeAddress();
  isJumping = top === self && index !== position;
  go(index);
  isJumping = false;
}

function showAddress() {
  const [place, ...settings] = ((lent ? lent.address : location.hash.slice(1)) || opening.address).split("&");
  const [, digits, name] = place.match(/^(\d+)(?:-([\w-]+))?$/) ?? [];
  const step = Math.min(Number(digits ?? lent?.step ?? opening.step), steps.length - 1);
  chooseLanguage(LANGUAGES.find((each) => settings.includes(each)));
  setPredicting([place, ...settings].includes("predict"));
  setDetour(step, ORDERS.find((each) => settings.includes(each)));
  if (digits === undefined) show(Math.min(startOf(step) + opening.slide, endOf(step)));
  else if (indexOf(step, name) >= 0) show(indexOf(step, name));
  else show(isPredicting() ? startOf(step) : endOf(step));
}
