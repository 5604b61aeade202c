"""Build and drive a student's class. Nothing outside this package runs it or reads its source.

A `Program` is a class that is ready to play. It has three parts, which `cpp/` and `python/` each
supply:

player    takes calls and gives outcomes. It talks to a *driver*, which sits beside the student's
          code, through a *channel*: a pipe here, though any way to pass lines will do
index     answers questions about the source, such as where a method begins
required  says which methods the class owes and which it has, and how its language spells them
"""

__all__: list[str] = []
