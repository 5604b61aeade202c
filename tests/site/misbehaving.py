"""Classes that a browser could choke on, as edits of the correct board."""

REMOVAL, TOP, WIDTH = "removed += 1", "class Tetris:", "return self._width"
PROPERTY = "_width = property(lambda self: self._width, lambda self, w: setattr(self, '_width', w))"
GETATTR = "return self.nothing\n\n    def __getattr__(self, name):\n        return self.missing"
DEEP = """return self._tallest(0)

    def _tallest(self, c):  # as many calls deep as the board is wide, each through a built-in
        return max([self._heights[c], *map(self._tallest, range(self._width)[c + 1 : c + 2])])"""

# The kind that must be reported, or None for a class that passes; then the edit.
MISBEHAVING = {
    "flood": ("hang", REMOVAL, "while True: print('x' * 100)"),
    "endless print": ("memory-limit", 'print("-" * self._width)', "while True: print('x' * 10**6)"),
    "chatty": (None, REMOVAL, "removed += 1; print('removed', row, 'é' * 500)"),
    "sleep": ("hang", REMOVAL, "__import__('time').sleep(1000)"),
    "hoard": ("memory-limit", REMOVAL, "kept = [bytearray(10**6) for _ in range(10**5)]"),
    "recursion": ("crash", WIDTH, "return self.get_width()"),
    "recursive property": ("crash", TOP, f"{TOP}\n    {PROPERTY}\n"),
    "recursive getattr": ("crash", WIDTH, GETATTR),
    "deep but right": (None, "return max(self._heights)", DEEP),
    "sys.exit": ("crash", REMOVAL, "__import__('sys').exit(2)"),
    "menu at the top": (None, TOP, f"while True:\n    try: input()\n    except: pass\n{TOP}"),
    "loop at the top": (None, TOP, f"while True: pass\n{TOP}"),
    "spoils a module": (None, TOP, f"import random; random.Random = None\n{TOP}"),
}
