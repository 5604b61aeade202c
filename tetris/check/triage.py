"""Sort symptoms into mistakes, so that each is reported once and not under every consequence."""

from collections import defaultdict

from tetris.check.findings import TITLES, Symptom

# Within one method, each row is one mistake, named by the first kind that was seen.
_ONE_MISTAKE = (
    ("overwrites-square", "lands-too-low", "lands-too-high", "wrong-squares"),
    ("wrong-rows", "wrong-squares", "wrong-result"),
    ("double-free", "out-of-bounds", "undersized-array", "use-after-free", "crash"),
    ("uninitialised", "crash"),
    ("hang", "memory-limit"),
    ("spare-capacity", "resized-in-place"),
)
_PLACEMENTS = _ONE_MISTAKE[0]


def mistakes(symptoms: list[Symptom]) -> dict[str, list[Symptom]]:
    """Each kind of mistake, with all of the symptoms that it explains."""
    seen = {(symptom.kind, symptom.method) for symptom in symptoms}
    misshapen = {_orientation(s) for s in symptoms if s.kind == "wrong-shape"}
    sunken = {_orientation(s): s.kind for s in symptoms if s.kind in _PLACEMENTS[:2]}
    grouped = defaultdict(list)
    for symptom in symptoms:
        kind = symptom.kind
        # A fault beside a wrong board is a consequence, if that board also goes wrong alone.
        if symptom.beside and _family(symptom.beside, symptom.method) & seen:
            kind = _first(symptom.beside, symptom.method, seen)
        # A piece that lands too low gets an array too short for the cells copied into it.
        elif kind in ("out-of-bounds", "crash") and symptom.wrong_board and not symptom.beside:
            kind = sunken.get(_orientation(symptom), kind)
        if kind in _PLACEMENTS and _orientation(symptom) in misshapen:
            kind = "wrong-shape"
        grouped[_first(kind, symptom.method, seen)].append(symptom)
    return {kind: grouped[kind] for kind in TITLES if kind in grouped}


def _family(kind: str, method: str) -> set[tuple[str, str]]:
    return {(each, method) for each in (_PLACEMENTS if kind in _PLACEMENTS else (kind,))}


def _first(kind: str, method: str, seen: set[tuple[str, str]]) -> str:
    rows = [row for row in _ONE_MISTAKE if kind in row]
    ahead = [each for row in rows for each in row[: row.index(kind)]]
    behind = [each for row in rows for each in row[row.index(kind) :]]
    return next((each for each in ahead + behind if (each, method) in seen), kind)


def _orientation(symptom: Symptom) -> tuple[object, ...]:
    return symptom.calls[-1].args[:2]
