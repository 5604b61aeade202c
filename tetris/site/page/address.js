// The address holds the script and the view, as in #script=t+%3D+Tetris%286%29&view=step, and never a class.
// `line` is the cursor's, unless that is the last. `at` is the lecture page's own address.
// A chat program would leave a final bracket or stop out of a link, so the view comes last.
const FIELDS = ["script", "line", "at", "view"];
const PAUSE = 150; // milliseconds; browsers refuse a page that writes its address too often
let wanted = readAddress(), timer = null;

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
  const address = addressOf(wanted);
  timer = address === location.href ? null : setTimeout(write, PAUSE);
  if (timer) history.replaceState(null, "", address);
}

export function keepInAddress(fields) {
  wanted = { ...wanted, ...fields };
  if (!timer) write();
}

addEventListener("hashchange", ({ newURL }) => {
  if (newURL === location.href) wanted = readAddress();
});
