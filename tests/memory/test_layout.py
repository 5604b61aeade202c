import pytest

from tests.snapshots import board
from tetris.memory.model.layout import layout_mistakes, shared_arrays
from tetris.memory.model.snapshot import Array, Snapshot, Status

ROOMY = board("OO")._replace(columns={0: Array(1, 2, 5, "OO")})


@pytest.mark.parametrize(
    ("snapshot", "expected"),
    [
        (board("OO - .I"), []),
        (Snapshot(), []),
        (board("OO", [1]), [("oversized-array", ["data[0]", 2, "heights[0]", 1])]),
        (board("O", [2]), [("undersized-array", ["data[0]", 1, "heights[0]", 2])]),
        (board("- -", [0, 2]), [("undersized-array", ["data[1]", "null", "heights[1]", 2])]),
        (
            board("OO.", [2]),
            [
                ("oversized-array", ["data[0]", 3, "heights[0]", 2]),
                ("air-on-top", ["data[0]", "air on top"]),
            ],
        ),
        (
            board("OO.O", [3]),
            [
                ("oversized-array", ["data[0]", 4, "heights[0]", 3]),
                ("air-on-top", ["data[0]", "air on top"]),
            ],
        ),
        (board("O."), [("air-on-top", ["data[0]", "air on top"])]),
        (
            board("O.O", [2]),
            [
                ("oversized-array", ["data[0]", 3, "heights[0]", 2]),
                ("air-on-top", ["data[0]", "air on top"]),
            ],
        ),
        (board("@1"), [("empty-array", ["data[0]", "null"])]),
        (ROOMY, [("spare-capacity", ["data[0]", 2, 5])]),
        (board("-", [None]), [("uninitialised", ["heights[0]"])]),
        (board("-")._replace(width=None), [("uninitialised", [])]),
        (
            board("!", [3]),
            [("use-after-free", ["data[0]", "heights[0]", 3])],
        ),
        (board("!"), [("stale-pointer", ["data[0]", "null"])]),
        (
            board("?", [1]),
            [("uninitialised", ["data[0]", "heights[0]", 1])],
        ),
        (board("- OO", [0]), [("undersized-array", [1, 2])]),
        (
            board("-", [0, 4]),
            [("oversized-array", [2, 1])],
        ),
    ],
)
def test_mistakes(snapshot, expected, golden):
    found = layout_mistakes(snapshot)
    assert [mistake.kind for mistake in found] == [kind for kind, _ in expected]
    for mistake, (_, facts) in zip(found, expected, strict=True):
        golden(mistake.detail, *facts)
        assert mistake.detail.startswith(str(mistake.label or "the width"))
        array = dict(snapshot.pointers()).get(mistake.label)
        assert mistake.array == (array and array.identity)


def test_sharing(golden):
    [within] = shared_arrays({"t": board("OO@1 OO@1")})
    assert (within.kind, str(within.label), within.array) == ("shared-array", "data[1]", 1)
    golden(within.detail, "data[1]", "data[0]")
    [across] = shared_arrays({"t": board("OO"), "u": board("OO", outer=(5, 6))})
    golden(across.detail, "u.data[0]", "t.data[0]")
    text = Array(1, 1, 1, "I", Status.VALUE)
    assert shared_arrays({"t": board("I I")._replace(columns={0: text, 1: text})}) == []
    assert shared_arrays({"t": board("? ?")}) == []


def test_contents_are_what_the_print_would_read():
    assert board("OOX - I TT", [2, 0, -1, 5]).contents() == ("OO", "", "", "TT")
    assert board("OO", width=0).contents() == Snapshot().contents() == ()
    assert board("OO II", width=1).contents() == ("OO",)
    assert board("OO II", width=3).contents() == ("OO", "II")
    assert (board("O.O III").full_rows(), board("OO -").full_rows()) == ([0, 2], [])
