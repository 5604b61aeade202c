// The first view's buttons: open, save, copy and share.
import { addressOf, leaveScript, wantedInAddress } from "../ui/address.js";
import { contentsOf, copy, named, only, receive, requireWithin, save } from "../ui/files.js";
import { telling } from "../ui/notice.js";
import { refresh, shown } from "./picture.js";
import { board } from "../ui/python.js";
import { replaceScript, scriptListeners, scriptText } from "./script.js";
import { byId, settings } from "../ui/settings.js";

scriptListeners.push(refresh);

function startFrom(script) {
  if (script !== scriptText()) leaveScript();
  replaceScript(script);
}

receive(byId("open-script"), byId("script-panel"), async (files) => {
  requireWithin(only(files).size, settings.limits.textBytes);
  startFrom(await board.ask("text_of", { file: await contentsOf(named(files[0])) }, "Reading…"));
});

const actions = {
  "new-script": () => startFrom(settings.empty),
  "to-script": () => byId("script-panel").scrollIntoView(),
  example: () => startFrom(settings.example),
  "save-script": () => save(settings.scriptName, scriptText()),
  "copy-link": () => copy(addressOf({ script: scriptText(), line: wantedInAddress().line, view: "try" }), "a link to this script"),
  "copy-print": () => copy(shown.print, "the print"),
  "copy-output": () => copy(byId("output").textContent, "the output"),
  "save-diagram": async () => {
    const { script, step } = shown;
    save(`step-${step}.svg`, await board.ask("diagram", { script, step }, "Drawing…"), "image/svg+xml");
  },
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = telling(action);
