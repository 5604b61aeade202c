// A diagram that is wider than its window scrolls to the columns that change, under labels that stay.
let aimedAt = null;

// Which lanes fit beside the labels: the first, which may be a fraction, and how many.
function lanesInView() {
  const view = byId("memory-window"), scale = byId("memory").getScreenCTM()?.a || 1;
  const pitch = geometry.pitch * scale, room = view.clientWidth - geometry.labels * scale;
  return { pitch, first: view.scrollLeft / pitch, room: room / pitch };
}

const SLACK = 0.071; // of a lane: its own margin, which may be cut off
const isLeftOf = (lane, { first }) => lane < first - SLACK;
const isRightOf = (lane, { first, room }) => lane + 1 > first + room + SLACK;

// Shows the main busy lane, and with it as many of the others as can be.
function aim(mayStay) {
  const [, busy] = pool[slides[position].lanes], now = lanesInView();
  const shown = (view) => busy.filter((lane) => !isLeftOf(lane, view) && !isRightOf(lane, view));
  const score = (view) => (shown(view).includes(busy[0]) ? shown(view).length : 0);
  let best = mayStay ? now : { ...now, first: 0 };
  for (let first = 0; first <= busy[0]; first++) {
    if (score({ ...now, first }) > score(best)) best = { ...now, first };
  }
  byId("memory-window").scrollLeft = best.first * now.pitch;
  tellWhatIsHidden();
}

function tellWhatIsHidden() {
  const [count, busy] = pool[slides[position].lanes], view = lanesInView();
  const words = (isHidden) => {
    const changed = isAsking() ? 0 : busy.filter((lane) => isHidden(lane, view)).length;
    return changed ? `${changed} changed` : "more";
  };
  const signs = [];
  if (count && isLeftOf(0, view)) signs.push(`← ${words(isLeftOf)}`);
  if (count && isRightOf(count - 1, view)) signs.push(`${words(isRightOf)} →`);
  byId("out-of-view").textContent = signs.join(" · ");
  byId("memory-window").classList.toggle("scrolled", view.first > 0);
}

listeners.push(({ step, lanes, memory }) => {
  if (memory !== aimedAt?.memory) {
    const labels = [...byId("memory").querySelectorAll(".end, .start")];
    byId("label-copies").replaceChildren(...labels.map((label) => label.cloneNode(true)));
  }
  if (step !== aimedAt?.step || lanes !== aimedAt.lanes) aim(step === aimedAt?.step);
  else tellWhatIsHidden();
  aimedAt = { step, lanes, memory };
});
byId("memory-window").onscroll = tellWhatIsHidden;
