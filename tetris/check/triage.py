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
    causes = _causes(symptoms)
    standing = {(s.kind, s.method) for s, cause in zip(symptoms, causes, strict=True) if not cause}
    grouped = defaultdict(list)
    for symptom, cause in zip(symptoms, causes, strict=True):
        grouped[_name(cause or symptom.kind, symptom.method, standing)].append(symptom)
    return {kind: grouped[kind] for kind in TITLES if kind in grouped}


def _causes(symptoms: list[Symptom]) -> list[str]:
    """For each symptom, the kind of mistake that it is only a consequence of, if any."""
    seen = {(symptom.kind, symptom.method) for symptom in symptoms}
    misshapen = {_orientation(s) for s in symptoms if s.kind == "wrong-shape"}
    sunken = {_orientation(s): s.kind for s in symptoms if s.kind in _PLACEMENTS[:2]}

    def cause(symptom: Symptom) -> str:
        found = ""
        if symptom.beside:  # a fault beside a wrong board, which may also go wrong by itself
            alike = _PLACEMENTS if symptom.beside in _PLACEMENTS else (symptom.beside,)
            found = next((kind for kind in alike if (kind, symptom.method) in seen), "")
        elif symptom.kind in ("out-of-bounds", "crash") and symptom.wrong_board:
            # A piece that lands too low gets an array too short for the cells copied into it.
            found = sunken.get(_orientation(symptom), "")
        if (found or symptom.kind) in _PLACEMENTS and _orientation(symptom) in misshapen:
            return "wrong-shape"
        return found

    return list(map(cause, symptoms))


def _name(kind: str, method: str, standing: set[tuple[str, str]]) -> str:
    rows = [row for row in _ONE_MISTAKE if kind in row]
    ahead = [each for row in rows for each in row[: row.index(kind)]]
    return next((each for each in ahead if (each, method) in standing), kind)


def _orientation(symptom: Symptom) -> tuple[object, ...]:
    return symptom.calls[-1].args[:2]
