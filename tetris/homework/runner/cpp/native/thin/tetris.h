// Stands in for the student's header in a test program. Each call is handed to the parent, and
// the three fields are then brought up to date, so that the program's own print can read them.
#pragma once

class Tetris {
 public:
  Tetris(int width);
  Tetris(const Tetris& other);
  Tetris& operator=(const Tetris& other);
  ~Tetris();

  int get_width() const;
  int get_max_height() const;
  int count_squares() const;
  void print() TETRIS_PRINT_IS_CONST;
  void add_piece(char piece, int rotation, int position);
  int remove_full_rows();
  void add_left_column();
  void add_right_column();
  void remove_left_column();
  void remove_right_column();
  void clear();
  void destroy();

 private:
  int ask(const char* method, void* caller, int first = 0, int second = 0, int third = 0) const;
  void forget() const;

  mutable int width;
  mutable int* heights;
  mutable char** data;
  int number;  // by which the parent knows this board
};
