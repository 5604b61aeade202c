// The script's editor. Each change of its text or its line asks Python for a new picture.
import { isolateHistory, redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { keepInAddress } from "../ui/address.js";
import { editorState, lineAt, marking, scriptLanguage } from "../ui/editor.js";
import { requireWithin } from "../ui/files.js";
import { tell } from "../ui/notice.js";
import { byId, settings } from "../ui/settings.js";

export const scriptListeners = [];

const withinLimit = EditorState.transactionFilter.of((transaction) => {
  const { most, refusal } = settings.limits.characters;
  if (transaction.newDoc.length <= most) return transaction;
  tell(refusal, { isBad: true });
  return [];
});

const lineOf = (state) => state.doc.lineAt(state.selection.main.head).number;

const onUpdate = EditorView.updateListener.of(({ docChanged, startState, state }) => {
  byId("undo").disabled = !undoDepth(state);
  byId("redo").disabled = !redoDepth(state);
  if (!docChanged && lineOf(state) === lineOf(startState)) return;
  const line = lineOf(state) < state.doc.lines ? lineOf(state) : null;
  keepInAddress({ line, at: null, ...(docChanged && { script: scriptText() }) });
  for (const listener of scriptListeners) listener();
});

const view = new EditorView();
new ResizeObserver(showCursor).observe(view.scrollDOM); // an error's message takes room from it

export const scriptText = () => view.state.doc.toString();
export const cursorLine = () => lineOf(view.state);

// With no history.
export function openScript(text) {
  view.setState(editorState(text, "The script", [scriptLanguage, EditorView.lineWrapping, withinLimit, onUpdate]));
  byId("script").replaceChildren(view.dom);
  view.dispatch({ selection: { anchor: view.state.doc.length }, scrollIntoView: false });
  showCursor();
}

export function moveCursor(line) {
  view.dispatch({ selection: { anchor: lineAt(view.state, line).to } });
  showCursor();
}

// Only the editor scrolls. On a phone, the page must stay at the board.
function showCursor() {
  view.requestMeasure({
    read: () => view.lineBlockAt(view.state.selection.main.head),
    write: ({ top, bottom }) => {
      const box = view.scrollDOM;
      box.scrollTop = Math.min(top, Math.max(box.scrollTop, bottom + 12 - box.clientHeight));
    },
  });
}

// Each is one step of the history.
function change(from, to, insert) {
  requireWithin(view.state.doc.length - (to - from) + insert.length, settings.limits.characters);
  const changes = view.state.changes({ from, to, insert });
  view.dispatch({ changes, selection: { anchor: changes.mapPos(to, 1) }, annotations: isolateHistory.of("full") });
  showCursor();
}

export function replaceScript(text) {
  change(0, view.state.doc.length, text);
  view.dispatch({ selection: { anchor: view.state.doc.length } });
}

// In the cursor's line if that is empty, or else below it, but never above `leastLine`.
export function writeStatement(statement, leastLine) {
  const { from, to, text, number } = lineAt(view.state, Math.max(leastLine, cursorLine()));
  if (text.trim()) change(to, to, `\n${text.match(/^\s*/)[0]}${statement}`);
  else change(from + text.length, to, number === view.state.doc.lines ? `${statement}\n` : statement);
}

export function markScript(error) {
  view.dispatch(marking(view.state, error?.line ? [error] : []));
}

export function undoScript() {
  undo({ state: view.state, dispatch: quietly });
}

export function redoScript() {
  redo({ state: view.state, dispatch: quietly });
}

function quietly(transaction) {
  const place = scrollY;
  view.dispatch(transaction);
  requestAnimationFrame(() => scrollTo(scrollX, place));
}
