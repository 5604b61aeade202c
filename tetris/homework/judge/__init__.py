"""Find the mistakes in a running class, and score it. It knows no language and starts no process.

    class -> play -> Evidence -> score      a pure function
                         '-----> explain    may replay calls and read source; changes no point

game         a sequence of legal calls, from a new board on
case         a method in one kind of situation, such as a T dropped among other squares
mistake      one thing that is wrong in one call
occurrence   a mistake, with the game that led to it
witness      a script that makes a mistake again in a fresh process; with none, it is not charged
finding      all the occurrences that have one cause, as the report tells them
note         a finding that costs no points; any other is an *error*
to spoil     a mistake spoils a call that does not do its job
slip         an error that spoils nothing, such as a leak in `add_piece`
put right    after a spoilt call, the right board is written into the student's fields
assisted     an occurrence whose game needed that
cap          a ceiling on the score, until the class shows one of the homework's lessons

Start at `examination`. To add a kind of finding, give it a member of `Kind`, a title in
`findings`, a place in the sets of `evidence`, and a line in docs/students/checker.md.
"""

__all__: list[str] = []
