"""C++ where there are no processes: Clang runs as WebAssembly, and so does the class.

The compilation, the driver and the player are the usual ones. This package adds:

jobs          runs of the compiler as plain values
toolchain     the compiler's flags, and its files in and out
rewriting     small changes to our copy of the source, so that it means what it does under g++
call_sites    makes the linked program keep its own stack of calls, from which lines are found
binary        reads and writes such a program
differences   what may still be judged otherwise than by `tetris check`, and so gets no grade
build         all of these together
"""

__all__: list[str] = []
