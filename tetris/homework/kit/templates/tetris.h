#ifndef TETRIS_H
#define TETRIS_H

// handout.html has the rules. You may add private methods, but no fields.
class Tetris {
 public:
@@methods

  // Provided, in main.cpp.
  void print() const;

 private:
  int width;
  int* heights;  // `width` numbers
  char** data;   // `width` pointers, each to exactly heights[c] cells, or null
};

#endif
