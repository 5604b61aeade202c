"""Which cells of a gradebook are written.

A cell is written only if the student, the work and the total are all certain, and the cell is
empty. Every other row goes on the list to review.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from tetris.errors import FormatError
from tetris.files.sheet import number_in
from tetris.files.styled import joined
from tetris.homework.deductions import SetScore
from tetris.homework.grading.gradebook import Gradebook, Listed
from tetris.homework.grading.matching import Claim, Matching
from tetris.homework.result import Report
from tetris.homework.review import Concern, Item


def scale_for(book: Gradebook, total: float, out_of: float | None) -> float:
    """What one of the check's points is worth in the column. `out_of` is what all of them are."""
    if out_of is None and book.most != total:
        theirs = "has no total" if book.most is None else f"is out of {book.most:g}"
        raise FormatError(
            f"{book.name}: {book.heading} {theirs}, and the check is out of {total:g}; "
            f"say what the check is worth there, as in --out-of {book.most or total:g}"
        )
    if out_of and book.most and out_of > book.most:
        raise FormatError(f"--out-of is {out_of:g}, and {book.heading} is out of {book.most:g}")
    return (out_of or total) / total


class Filling:
    """`set_scores` are the instructor's own, in the check's points. `replaces` is --replace."""

    def __init__(
        self,
        matching: Matching,
        scale: float,
        set_scores: Mapping[Listed, SetScore],
        *,
        replaces: bool,
    ) -> None:
        self.gradebook, self._matching, self._scale = matching.gradebook, matching, scale
        self._set_scores, self._replaces = set_scores, replaces

    def decide(self, reports: Sequence[Report]) -> tuple[dict[Listed, float], list[Item]]:
        """The cells to write, and the list. The caller lists the reports with no grade."""
        cells, items = {}, []
        for stray in self._matching.strays:
            what = f"it matches no row; {self._worth(stray, reports)}"
            items.append(Item(Concern.STUDENT, stray.who, what, stray.number))
        for row in self.gradebook.students:
            number = self._matching.submission_of(row)
            score, concern, what = self._cell(row, None if number is None else reports[number])
            if concern is Concern.STUDENT:
                what = self._doubts(row, reports)
            if score is not None:
                cells[row] = score
            if concern:
                items.append(Item(concern, str(row), what, number))
            if score is not None and row in self._set_scores:
                items += self._other_scores(row, score, reports)
            if re.search(r"\blate\b|^Draft", row.status):
                items.append(Item(Concern.LATE, str(row), row.status, number))
        return cells, items

    def _cell(self, row: Listed, report: Report | None) -> tuple[float | None, Concern | None, str]:
        """The score to write, if any, and what the list says."""
        if row.is_excused:
            return None, Concern.ON_PURPOSE, "excused, which no score replaces"
        if set_score := self._set_scores.get(row):
            if set_score.score is None:
                return None, Concern.ON_PURPOSE, set_score.withheld
            score = self._scaled(set_score.score)
        elif report is None:
            concern = Concern.STUDENT if self._matching.claims.get(row) else Concern.ABSENT
            return None, concern, f"the cell has {row.grade}" if row.grade else ""
        elif report.score is None:
            return None, None, ""
        else:
            score = self._scaled(report.score)
        if number_in(row.grade) == score:
            return None, None, ""
        if row.has_a_grade and not self._replaces:
            return None, Concern.EARLIER_GRADE, f"the cell has {row.grade}; the score is {score:g}"
        if cause := self.gradebook.why_skipped(row, score):
            return None, Concern.SKIPPED, cause
        if row.has_a_grade:
            return score, Concern.REPLACED, f"the cell had {row.grade}, and gets {score:g}"
        return score, None, ""

    def _other_scores(self, row: Listed, score: float, reports: Sequence[Report]) -> Iterator[Item]:
        """A row's own score does not reach the report of a group, or a doubtful one."""
        for claim in self._matching.claims.get(row, ()):
            told = reports[claim.number].score
            if told is not None and self._scaled(told) != score:
                what = (
                    f"yours is {score:g}, and the report of {claim.who} has {self._scaled(told):g}"
                )
                yield Item(Concern.OTHER_SCORE, str(row), what, claim.number)

    def _scaled(self, score: float) -> float:
        return round(score * self._scale, 2)

    def _doubts(self, row: Listed, reports: Sequence[Report]) -> str:
        def told(claim: Claim) -> str:
            about = "; ".join(filter(None, [claim.doubt, self._worth(claim, reports)]))
            return f"{claim.who} ({about})"

        return f"their work may be {joined([told(each) for each in self._matching.claims[row]])}"

    def _worth(self, claim: Claim, reports: Sequence[Report]) -> str:
        score = reports[claim.number].score
        return "it has no grade" if score is None else f"it scores {self._scaled(score):g}"
