"""Parse and play scripts: what `tetris run` does."""

__all__ = ["run"]


def run(text: str) -> str:
    """What `tetris run` prints for a script.

    Raises FormatError, with the command's message, for a bad script or a false assertion.

    >>> run("Tetris t(3); t.add_piece('L', 90, 0); t.print();")
    '\\nLLL\\nL  \\n---\\n222\\n\\n'
    """
    # Late, since the process that runs a student's class needs this package without its parser.
    from tetris.files.reader import Transcript, given_text
    from tetris.script.player import play_script

    printed = Transcript("the script's output")
    play_script(given_text(text, "script"), printed.write)
    return printed.source().raw().decode()
