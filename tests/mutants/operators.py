"""Blind edits of one line. They know a little syntax, and nothing about Tetris or the checker."""

import keyword
import random
import re
from dataclasses import dataclass

# Each rule is a pattern, and the texts that may replace a match.
RULES = {
    "comparison": [
        (" < ", " <= ", " > "),
        (" <= ", " < ", " >= "),
        (" > ", " >= ", " < "),
        (" >= ", " > ", " <= "),
        (" == ", " != ", " >= ", " <= "),
        (" != ", " == "),
    ],
    "off by one": [
        (r"\b[a-z_]\w*(?=[\]);,])", r"\g<0> + 1", r"\g<0> - 1"),
        (r" [+-] 1\b", ""),
    ],
    "arithmetic": [
        (r"(?<!\+)\+(?!\+)", "-"),
        (r"(?<!-)-(?![->])", "+"),
        (r"\+\+", "--"),
        ("--", "++"),
        (r" (\*|//?|%) ", " + "),
        (" [+-]= ", " = "),
    ],
    "logic": [
        (" && ", " || "),
        (r" \|\| ", " && "),
        (" and ", " or "),
        (" or ", " and "),
        (r"!(?!=)|\bnot ", ""),
        (r"\btrue\b", "false"),
        (r"\bfalse\b", "true"),
        (r"\bTrue\b", "False"),
        (r"\bFalse\b", "True"),
        (r"\bmax(?=\(|_element)", "min"),
        (r"\bmin(?=\(|_element)", "max"),
        (r"\bcontinue\b", "break"),
        (r"\bwhile\b", "if"),
    ],
    "half a condition": [
        (r"(?<=[(;])[^(;]+ (&&|\|\|) ", ""),
        (r" (&&|\|\|) [^();]+", ""),
        (r"\b(if|while) .+ (and|or) ", r"\1 "),
        (r" (and|or) [^:,]+", ""),
    ],
    "character": [(r"'.'", "'.'"), (r'"."', '"."')],
}
CPP_RULES = {
    "deleted statement": [(r"\S.*;$", "")],
    "repeated statement": [(r"(?<= )\S.*;$", r"\g<0> \g<0>")],
    "dropped initialiser": [
        (r"\b((?:int|bool|char)\** \w+) = [^,;]+", r"\1"),
        (r"(?<=\])\(\)", ""),
    ],
    "delete for delete[]": [(r"delete ?\[\]", "delete")],
    "new T(n) for new T[n]": [(r"(new \w+\*?)\[((?:[^\[\]]|\[\w+\])+)\](\(\))?", r"\1(\2)")],
}
PYTHON_RULES = {
    "deleted statement": [(r"(?<= )\S.*[^:,]$", "pass")],
    "repeated statement": [(r"(?<= )\S.*[^:,]$", r"\g<0>; \g<0>")],
    "dropped slice": [(r"\[[^\[\]]*:[^\[\]]*\]", "")],
}
VARIABLE = re.compile(r"(?<![\w.:])[A-Za-z_][\w.]*(?![\w.(]|::)")
CPP_WORDS = "bool char const delete false int namespace new nullptr NULL struct this true void"
RESERVED = {*keyword.kwlist, *CPP_WORDS.split(), "self", "Tetris"}


@dataclass(frozen=True)
class Edit:
    operator: str
    line: int
    before: str
    after: str

    def applied_to(self, source):
        lines = source.split("\n")
        lines[self.line - 1] = self.after
        return "\n".join(lines)


def code_lines(source, is_cpp):
    """The lines without comments, and without what the preprocessor leaves out."""
    ignored = r"^#ifdef(?s:.*?)^#endif|^#.*|//.*" if is_cpp else r'"""(?s:.*?)"""|(?:^| )# .*'
    code = re.sub(ignored, lambda match: "\n" * match[0].count("\n"), source, flags=re.M)
    return [line.rstrip() for line in code.split("\n")]


def matches(pattern, line):
    """Those that begin outside a quotation."""
    quotations = [match.span() for match in re.finditer(r"\"[^\"]*\"|'[^']*'", line)]
    for match in re.finditer(pattern, line):
        if not any(start < match.start() < end for start, end in quotations):
            yield match


def variables(line):
    return [match for match in matches(VARIABLE, line) if match[0] not in RESERVED]


def replacements(line, rules, known_names):
    """Each way to change the line: the operator, the match and its new text."""
    for operator, operator_rules in rules.items():
        for pattern, *templates in operator_rules:
            for match in matches(pattern, line):
                for template in templates:
                    yield operator, match, match.expand(template)
    for match in matches(r"\b\d+\b", line):
        for change in (+1, -1):
            yield "constant", match, str(int(match[0]) + change)
    for match in variables(line):
        for name in sorted(known_names):
            yield "variable", match, name


def all_edits(source, is_cpp):
    rules = RULES | (CPP_RULES if is_cpp else PYTHON_RULES)
    lines = zip(source.split("\n"), code_lines(source, is_cpp), strict=True)
    edits = {}
    known_names = set()
    for number, (before, code) in enumerate(lines, 1):
        if re.match(r"\S| *def ", code):  # a new function has other variables
            known_names.clear()
        known_names.update(match[0] for match in variables(code))
        for operator, match, text in replacements(code, rules, known_names):
            after = before[: match.start()] + text + before[match.end() :]
            if after != before:
                edits.setdefault((number, after), Edit(operator, number, before, after))
    return list(edits.values())


def shuffled_edits(source, is_cpp, seed):
    """The operator is drawn before the place, or those with many places would drown the rest."""
    chance = random.Random(seed)
    by_operator = {}
    for edit in all_edits(source, is_cpp):
        by_operator.setdefault(edit.operator, []).append(edit)
    while left := [edits for edits in by_operator.values() if edits]:
        edits = chance.choice(left)
        yield edits.pop(chance.randrange(len(edits)))
