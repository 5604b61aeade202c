// Comes before each of the student's files. Every name here is one that C++ reserves.
#define main __TETRIS_THEIR_MAIN  // a name of its own for each file
