// The page: its four views, and what happens as it opens.
import { enterView, followHistory, keepInAddress, readAddress } from "./ui/address.js";
import { restoreWork } from "./views/check.js";
import { restoreComparison, showComparison } from "./views/compare.js";
import { showLecture } from "./views/lecture.js";
import { tell, telling } from "./ui/notice.js";
import { forgetPicture, refresh, show } from "./views/picture.js";
import "./views/play.js";
import { board, checker, Stopped } from "./ui/python.js";
import { cursorLine, moveCursor, openScript, replaceScript, scriptText } from "./views/script.js";
import { byId, settings } from "./ui/settings.js";
import "./views/try.js";

const VIEWS = {
  try: () => {},
  step: showLecture,
  compare: showComparison,
  check: telling(() => checker.warmUp().catch((error) => { if (!(error instanceof Stopped)) throw error; })),
};

function showView(wanted, options) {
  const chosen = Object.hasOwn(VIEWS, wanted) ? wanted : "try";
  for (const name of Object.keys(VIEWS)) {
    byId(name).hidden = name !== chosen;
    byId(`to-${name}`).ariaCurrent = name === chosen ? "page" : null;
  }
  VIEWS[chosen](options);
}

// `put` is how the address's script gets into the editor.
function followAddress({ view, script, line, at }, put) {
  const { most, refusal } = settings.limits.characters;
  if (script?.length > most) tell(`The link's script is not opened. ${refusal}`, { isBad: true });
  else if (script !== null && script !== scriptText()) {
    forgetPicture();
    put(script);
  }
  if (/^\d+$/.test(line)) moveCursor(Number(line));
  keepInAddress({ at });
  refresh();
  showView(view);
}

// Only once the board works, so that it does not slow the first visit.
async function keepForOffline() {
  await board.warmUp();
  await navigator.serviceWorker.register(settings.serviceWorker);
  await navigator.serviceWorker.ready;
  byId("offline").hidden = false;
}

function open() {
  const address = readAddress(); // before the editor writes to it
  openScript(settings.example);
  show(settings.first, { script: scriptText(), line: cursorLine() });
  followAddress(address, openScript);
  followHistory((linked) => followAddress(linked, replaceScript), showView);
  for (const name of Object.keys(VIEWS)) {
    byId(`to-${name}`).onclick = () => {
      enterView(name);
      showView(name);
    };
  }
  byId("to-phases").onclick = () => {
    enterView("step");
    showView("step", { isAtCursor: true });
  };
  restoreWork();
  restoreComparison();
  keepForOffline().catch(() => {}); // then the page does not say that it works offline
}

if (location.protocol !== "file:") open();
