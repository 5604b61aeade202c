"""Questions to print, and their answers.

A *task* is a call to ask about. `versions` makes five from a seed, and `tasks` takes others from
a script. `questions` words each task and its answers, `pictures` draws it, and `page` prints it.
"""

__all__: list[str] = []
