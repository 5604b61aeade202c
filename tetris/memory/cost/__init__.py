"""What a game costs under exact fit, under rules of growth and in a fixed grid.

The folder is not named `costs`, since `tetris.memory.costs` is the function.
"""

__all__: list[str] = []
