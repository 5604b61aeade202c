// CodeMirror, for the script and for a student's files.
import { defaultKeymap, history, historyKeymap, indentWithTab, undo } from "@codemirror/commands";
import { cppLanguage } from "@codemirror/lang-cpp";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { forEachDiagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.literal, class: "literal" },
  { tag: tags.comment, class: "comment" },
]);

// Only its colours. A script may be in either spelling, so neither language's own would do.
export const scriptLanguage = StreamLanguage.define({
  startState: () => ({ inComment: false }),
  token(stream, state) {
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.match(/^(#|\/\/).*/)) return "comment";
    if (stream.match(/^("(\\.|[^"])*"|'(\\.|[^'])*'|\d+)/)) return "literal";
    if (stream.match(/^(assert|from|import|int|using|namespace)\b/)) return "keyword";
    stream.match(/^(\w+|.)/s);
    return null;
  },
});

// After a click on "replace". In the box that is being typed in, the key is the browser's.
const undoReplacing = { key: "Mod-z", scope: "search-panel", run: (view) => document.activeElement.matches("button") && undo(view) };

export function editorState(text, label, extensions) {
  return EditorState.create({
    doc: text,
    extensions: [
      lineNumbers(), lintGutter(), highlightActiveLine(), history(), bracketMatching(), syntaxHighlighting(colours),
      EditorView.contentAttributes.of({ "aria-label": label }),
      extensions,
      // A browser's own search misses the lines that are not on the screen.
      keymap.of([...searchKeymap, undoReplacing, ...defaultKeymap, ...historyKeymap]),
    ],
  });
}

// Tab indents, so Escape and then Tab leaves the editor.
function forFile(language, indent = "    ") {
  return [language, indentOnInput(), indentUnit.of(indent[0].repeat(indent.length)), keymap.of([indentWithTab])];
}

export const forPythonFile = (text) => forFile(pythonLanguage, text.match(/^[ \t]+(?=def )/m)?.[0]);
export const forCppFile = (text) => forFile(cppLanguage, text.match(/(?<=\) *\{\n)[ \t]+/)?.[0]);

export const lineAt = (state, number) => state.doc.line(Math.max(1, Math.min(number, state.doc.lines)));

// The change that shows these marks, and no others. One runs from its column to the end of its line.
export function marking(state, marks) {
  return setDiagnostics(state, marks.map((mark) => {
    const { line, column = 1, message, severity } = mark;
    const { from, to, text } = lineAt(state, line);
    const indent = text.length - text.trimStart().length;
    const start = column > text.trimEnd().length ? indent : Math.max(indent, column - 1);
    return { from: from + start, to, message, mark, severity: severity === "note" ? "warning" : "error" };
  }));
}

// Where a mark is now, unless its text has gone.
export function placeOfMark(state, mark) {
  let place;
  forEachDiagnostic(state, (diagnostic, from) => {
    if (diagnostic.mark === mark) place = from;
  });
  return place;
}
