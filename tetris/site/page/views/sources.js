// A student's files in the editor, with the findings marked at their lines.
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { editorState, forCppFile, forPythonFile, lineAt, marking, placeOfMark } from "../ui/editor.js";
import { byId, element } from "../ui/settings.js";

const view = new EditorView({ parent: byId("source") }), chooser = byId("source-name");
const states = new Map(); // by the file's name, so that each keeps its history and its marks
const NOT_CODE = "This file is not code, so it cannot be edited here.";
let current = null, known = []; // the file that is shown, and the marks

function showFile(name) {
  if (states.has(current)) states.set(current, view.state);
  current = chooser.value = name;
  view.setState(states.get(name));
}

export const shownFile = () => current;

// `onEdit` gets a file's name and its new text.
export function openSources(sources, onEdit, onCheck, first = sources[0]?.name) {
  states.clear();
  current = null;
  known = [];
  for (const { name, text } of sources) {
    states.set(name, text === undefined ? editorState("", name, [EditorState.readOnly.of(true), placeholder(NOT_CODE)]) : editorState(text, name, [
      keymap.of([{ key: "Mod-Enter", scope: "editor search-panel", run: () => Boolean(onCheck()) }]),
      name.toLowerCase().endsWith(".py") ? forPythonFile(text) : forCppFile(text),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onEdit(name, state.doc.toString())),
    ]));
  }
  chooser.replaceChildren(...sources.map(({ name }) => element("option", { value: name }, name)));
  byId("check").classList.toggle("no-source", !sources.length);
  byId("marks").replaceChildren();
  if (sources.length) showFile(first);
}

export function markSources(marks) {
  const inFile = (name) => marks.filter((mark) => mark.file === name);
  for (const [name, state] of states) {
    if (name === current) view.dispatch(marking(view.state, inFile(name)));
    else states.set(name, state.update(marking(state, inFile(name))).state);
  }
  known = marks.filter((mark) => states.has(mark.file));
  byId("marks").replaceChildren(...known.map((mark) => {
    const onclick = () => {
      reveal(mark);
      view.focus();
    };
    return element("button", { className: mark.severity, title: mark.message, onclick }, mark.title);
  }));
  // Their next key must not land in the finding's line, even after a visit to another window.
  const isEditing = view.dom.contains(document.activeElement);
  if (known.length && !isEditing) reveal(known[0]);
}

// By its id in the report.
export function revealFinding(anchor) {
  const mark = known.find((each) => anchor && each.anchor === anchor);
  if (mark) reveal(mark);
}

// Edits may have moved a mark since the check.
function reveal(mark) {
  const { file, line } = mark;
  if (file !== current) showFile(file);
  const anchor = placeOfMark(view.state, mark) ?? lineAt(view.state, line).from;
  view.dispatch({ selection: { anchor } });
  view.requestMeasure({
    read: () => view.lineBlockAt(anchor).top,
    write: (top) => { view.scrollDOM.scrollTop = top - view.scrollDOM.clientHeight / 3; },
  });
}

chooser.onchange = () => showFile(chooser.value);
