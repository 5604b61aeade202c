// A short message at the foot of the page.
import { byId } from "./settings.js";

let timer = null;

export function tell(words, { isBad = false } = {}) {
  clearTimeout(timer);
  byId("notice-words").textContent = words;
  byId("notice").hidden = false;
  byId("notice").classList.toggle("bad", isBad);
  if (!isBad) timer = setTimeout(dismiss, 3000);
}

export function dismiss() {
  byId("notice").hidden = true;
}

// Makes a handler whose failure is told to the user.
export const telling = (action) => async (...values) => {
  try {
    await action(...values);
  } catch (error) {
    tell(error.message, { isBad: true });
  }
};

// Whatever is done next takes it away, so that it covers nothing and does not outlive its cause.
byId("dismiss").onclick = dismiss;
addEventListener("pointerdown", ({ target }) => target === byId("notice-words") || dismiss());
addEventListener("beforeinput", dismiss);
