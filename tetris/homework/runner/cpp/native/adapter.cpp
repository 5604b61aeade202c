// Comes after the student's main file, in the same unit. See adapter.h.
decltype(__tetris_class) __tetris_class = __tetris::__adapted< ::__TETRIS_CLASS>();
