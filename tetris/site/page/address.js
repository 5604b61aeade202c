// The address holds the view and the script, as in #view=step&script=t+%3D+Tetris%286%29.
// It never holds a class.
const PAUSE = 150; // milliseconds; browsers refuse a page that writes its address too often
let wanted = readAddress(), timer = null;

export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return { view: fields.get("view"), script: fields.get("script") };
}

export function addressOf(fields) {
  const address = new URL(location);
  // A chat program would leave a final bracket or stop out of a link, so the view comes last.
  address.hash = new URLSearchParams(["script", "view"].filter((name) => fields[name] !== null).map((name) => [name, fields[name]]));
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
