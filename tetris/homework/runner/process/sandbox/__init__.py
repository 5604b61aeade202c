"""Keep a student's code away from everything but its own folder.

view        what it may read
kinds       the two sandboxes, bubblewrap and Landlock, each as the start of a command
landlock    the small program that applies Landlock
watchdog    limits on its processes, memory and scratch space, with a sandbox or without
"""

__all__: list[str] = []
