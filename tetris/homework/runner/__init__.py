"""Build and drive a student's code. Nothing outside this package runs or reads either language.

A `Program` is a class that is ready to play. It has two parts, and `cpp/` and `python/` each
supply both:

player    takes calls and gives outcomes. It talks to a *driver*, which sits beside the student's
          code, through a *channel*: a pipe here, though any way to pass lines will do
index     answers questions about the source, such as where a method begins
"""

__all__: list[str] = []
