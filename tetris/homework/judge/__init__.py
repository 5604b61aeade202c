"""Find the mistakes in a running class, and score it. It knows no language and starts no process.

game         a sequence of legal calls, from a new board on
case         a method in one kind of situation, such as a T dropped among other squares
mistake      one thing that is wrong in one call
occurrence   a mistake, with the game that led to it
finding      all the occurrences that have one cause, as the report tells them
effect       occurrences of another kind that a finding lists, since they seem to share its cause
note         a finding that costs no points; any other is an *error*
to spoil     a mistake spoils a call that does not do its job; a leak in `add_piece` does not
put right    after a spoilt call, the right board is written into the student's fields
assisted     an occurrence whose game needed that
charge       a finding with its occurrences, from which its cost is worked out
slip         an error in a method that still does its job, such as a leak
cap          a ceiling on the score, until the class shows one of the homework's lessons

`examination` runs the whole check:

1. `games` deals the games, as far as the `stage` goes, and `cases` says what each call should do.
2. `referee` plays them, and `one_call` finds the mistakes in each call. `doubts` settles what
   a read of rubbish does, and `trust` whether the assisted mistakes stand.
3. `lessons` watches for what lifts the caps, and `spare_cells` looks for hidden overruns.
4. `triage` and `companions` sort the occurrences into findings.
5. `explainer` tells of each. `examples` cuts its game down with `shrink`. Its line is found by
   `classics`, or else by `blame` and `spread`. `reading` adds the findings that need no example.
6. `score` turns the cases that pass into points. `grade` takes off the penalties and caps, with
   the help of `slips`, and puts the findings in order.

To add a kind of finding, give it a member of `Kind` (in memory/model/mistake.py), a title in
`findings`, a place in the sets of `occurrence`, and a line in docs/students/checker.md.
"""

__all__: list[str] = []
