// The address holds the script and the view, as in #script=t+%3D+Tetris%286%29&view=step, and never a class.
// `line` is the cursor's, unless that is the last. `at` is the lecture page's own address.
// A chat program would leave a final bracket or stop out of a link, so the view comes last.
const FIELDS = ["script", "line", "at", "view"];
// In milliseconds. A long address costs a browser as much as the picture, so it comes after that.
// Browsers also refuse a page that writes its address too often.
const PAUSE = 250;
let wanted = readAddress(), known = location.href, timer = null;
// The entries of the browser's history since a script was opened share a number. Among them, Back changes only the view.
let visit = history.state?.visit ?? Math.random();

export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(FIELDS.map((name) => [name, fields.get(name)]));
}

export const wantedInAddress = () => wanted;

export function addressOf(fields) {
  const address = new URL(location);
  address.hash = new URLSearchParams(FIELDS.filter((name) => (fields[name] ?? null) !== null).map((name) => [name, fields[name]]));
  return address.href;
}

function write() {
  timer = null;
  const address = addressOf(wanted);
  const isLinkComing = location.href !== known; // its event has yet to arrive
  if (isLinkComing || (address === known && history.state)) return;
  history.replaceState({ visit }, "", address);
  known = location.href;
}

export function keepInAddress(fields) {
  wanted = { ...wanted, ...fields };
  timer ??= setTimeout(write, PAUSE);
}

// The last few keys would be lost.
addEventListener("beforeunload", (event) => timer && wanted.script !== readAddress().script && event.preventDefault());

function addEntry(fields, next) {
  if (location.href !== known) return;
  clearTimeout(timer);
  write();
  [wanted, visit] = [{ ...wanted, ...fields }, next];
  history.pushState({ visit }, "", addressOf(wanted));
  known = location.href;
}

// Back will return to the view that is left.
export const enterView = (view) => view === (wanted.view ?? "try") || addEntry({ view }, visit);

// Before the whole script is replaced, so that Back returns to it even after a reload.
export const leaveScript = () => addEntry({}, Math.random());

// `onLink` gets a whole new address, and `onView` only a view.
export function followHistory(onLink, onView) {
  addEventListener("hashchange", () => {
    known = location.href;
    if (history.state?.visit === visit) {
      keepInAddress({ view: readAddress().view });
      onView(wanted.view);
      return;
    }
    visit = history.state?.visit ?? Math.random();
    onLink(wanted = readAddress());
  });
}
