// A question of yes or no. A browser's own confirm() is not used: it answers no by itself,
// unseen, when a frame finishes loading or when the tab is in the background.
import { byId, element } from "./settings.js";

// `yes` and `no` are the words on the two buttons. Escape says no, and so does a newer question.
export function agrees({ question, details, yes, no }) {
  byId("question")?.close();
  const refusal = element("button", { className: "primary", value: "no", autofocus: true }, no);
  const dialog = element("dialog", { id: "question", role: "alertdialog", ariaLabel: question },
    element("h2", {}, question),
    element("div", { id: "question-details" }, ...details.map((words) => element("p", {}, words))),
    element("form", { method: "dialog" }, refusal, element("button", { value: "yes" }, yes)));
  dialog.setAttribute("aria-describedby", "question-details");
  document.body.prepend(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
