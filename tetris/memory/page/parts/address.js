// Keeps the position in the address, as #4-copy, or #4-guess&predict.
// Browsers ignore a page that writes it too often, so a burst is written when it stops.
const BURST = 40, WRITES_A_SECOND = 2;
let allowance = BURST, counted = performance.now(), overdue = null, isJumping = false;

function writeAddress() {
  const { step, name } = slides[position];
  clearTimeout(overdue);
  try {
    history[isJumping ? "pushState" : "replaceState"](null, "", `#${step}-${name}${isPredicting() ? "&predict" : ""}`);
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
  const [, digits, name, predict] = location.hash.match(/^#(\d+)?(?:-(\w+))?(&?predict)?$/) ?? [];
  setPredicting(Boolean(predict));
  if (digits === undefined) return show(Math.min(startOf(opening.step) + opening.slide, endOf(opening.step)));
  const step = Math.min(Number(digits), steps.length - 1), exact = indexOf(step, name);
  if (exact >= 0) show(exact);
  else show(predict ? startOf(step) : endOf(step));
}
