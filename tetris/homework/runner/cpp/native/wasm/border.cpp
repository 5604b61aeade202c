// Linked before the student's files, and again after them. So call_sites.py can tell their
// functions from the driver's, which come earlier, and from the libraries', which come later.
#define TETRIS_QUOTED(name) #name
#define TETRIS_EXPORTED_AS(name) __attribute__((export_name(TETRIS_QUOTED(name))))

TETRIS_EXPORTED_AS(TETRIS_BORDER) void TETRIS_BORDER() {}
