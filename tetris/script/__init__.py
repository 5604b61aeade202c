"""Parse and play scripts: what `tetris run` does."""

from os import PathLike

__all__ = ["run"]


def run(text: str | PathLike[str]) -> str:
    """What `tetris run` prints for a script, given as its text or its `Path`.

    Raises FormatError, with the command's message, for a bad script or a false assertion.

    >>> run("Tetris t(3); t.add_piece('L', 90, 0); t.print();")
    '\\nLLL\\nL  \\n---\\n222\\n\\n'
    """
    # Late, since the process that runs a student's class needs this package without its parser.
    from tetris.files.reader import Transcript, given
    from tetris.script.player import play_script

    printed = Transcript("the script's output")
    with given(text, "script") as source:
        play_script(source, printed.write)
    return printed.source().raw().decode()
