"""Shape files and the score file."""

import json
from concurrent.futures import ProcessPoolExecutor

import pytest

from tests.cases import EXAMPLES
from tetris import FormatError
from tetris.game import load_shapes, scores
from tetris.game.scores import Score, ScoreError

SHAPES = (EXAMPLES / "shapes.toml").read_text()


def test_a_picture_turns_clockwise_and_orientations_are_as_given():
    corner, domino = load_shapes(EXAMPLES / "shapes.toml").shapes
    assert set(corner.orientations[1]) == {(0, 0), (1, 0), (0, -1)}
    assert (domino.colour, domino.orientations) == ("grey", (((0, 0), (1, 0)), ((0, 0), (0, -1))))


@pytest.mark.parametrize(
    "saved",
    [
        SHAPES.replace("\n", "\r\n").encode("utf-16"),
        SHAPES.replace('"pink"', "“Pink”").replace(" = ", "\xa0=\t").encode("cp1252"),
        SHAPES.replace("\n", "  \n    ").replace("colour", "Color").encode("utf-8-sig"),
    ],
    ids=["windows", "word processor", "indented"],
)
def test_shapes_as_saved_or_typed(tmp_path, saved):
    (tmp_path / "s").write_bytes(saved)
    assert load_shapes(tmp_path / "s") == load_shapes(EXAMPLES / "shapes.toml")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('picture = "..."', "shape 'mine' is empty"),
        ('picture = "##\\n#"', "shape 'mine' is ragged"),
        ('picture = "######"', "shape 'mine' is too large: 6 by 1"),
        ('picture = "#x"', "not 'x'"),
        ("picture = 3", "drawn as text"),
        ('orientations = ["#", ""]', "shape 'mine', orientation 2, is empty"),
        ("orientations = []", "1 to 16 pictures"),
        ("", "either a picture or"),
        ('picture = "#"\ncolour = "teal"', "not 'teal'"),
        ('picture = "#"\nin_play = 1', "above the first [[shape]]"),
        ("picture = ##", "not valid TOML: Invalid value (at line 3"),
    ],
)
def test_a_bad_shape_is_named(tmp_path, body, cause):
    (tmp_path / "s").write_text(f'[[shape]]\nname = "mine"\n{body}\n')
    with pytest.raises(FormatError) as refusal:
        load_shapes(tmp_path / "s")
    assert cause in str(refusal.value)


def score(points):
    return Score(points, 1, 1, False, "2026-01-02")


def test_the_ten_best_are_kept_for_each_rule_set(tmp_path, golden):
    path = tmp_path / "new" / "scores.json"
    said = [scores.record(path, "easyx", score(points)) for points in [*range(10, 120, 10), 5]]
    golden(said[-2], 1)
    assert said[-1] == ""
    scores.record(path, "blocky", score(0))
    assert scores.load(path) == {
        "easyx": list(map(score, range(110, 10, -10))),
        "blocky": [score(0)],
    }


def test_a_version_1_file_opens(tmp_path):
    entry = {"score": 40, "rows": 1, "speed": 1, "crazy": False, "date": "2026-01-02"}
    (tmp_path / "s").write_text(
        json.dumps({"version": 1, "scores": {"easyx": [entry]}}), "utf-8-sig"
    )
    assert scores.load(tmp_path / "s") == {"easyx": [score(40)]}


def test_games_that_end_together_lose_no_score(tmp_path):
    path, names = tmp_path / "scores.json", [f"rules {n % 4}" for n in range(40)]
    with ProcessPoolExecutor(4) as pool:
        list(pool.map(scores.record, [path] * 40, names, map(score, range(40))))
    assert sorted(s.score for best in scores.load(path).values() for s in best) == list(range(40))


def test_damaged_files_are_set_aside(tmp_path):
    path = tmp_path / "scores.json"
    damage = [b'{"version": 1, "sco', b"[]", b'{"version": 1, "scores": {"a": [{}]}}', bytes(99)]
    for number, contents in enumerate(damage, 1):
        path.write_bytes(contents)
        assert "damaged" in scores.record(path, "easyx", score(10))
        assert (tmp_path / f"scores.damaged-{number}.json").read_bytes() == contents
        assert scores.load(path) == {"easyx": [score(10)]}


def test_a_newer_file_is_left_alone(tmp_path):
    (tmp_path / "s").write_text('{"version": 2}')
    with pytest.raises(ScoreError, match="newer release"):
        scores.record(tmp_path / "s", "easyx", score(10))
    assert (tmp_path / "s").read_text() == '{"version": 2}'
