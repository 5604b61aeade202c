// The methods of tetris.h. A request is a line of JSON on descriptor 4. Its answer, on 3, is the
// result, the width, and each column as its height and the codes of its cells.
#include "tetris.h"

#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#define SLIDE _dyld_get_image_vmaddr_slide(0)
#else
#define SLIDE 0
#endif

#include <cstdio>

#define CALLER __builtin_return_address(0)

static int boards_made;

// What was printed before a crash must not be lost.
__attribute__((constructor(101))) static void start() { std::setvbuf(stdout, nullptr, _IOLBF, 0); }

static int read_number() {
  static FILE* answers = fdopen(3, "r");
  int number;
  if (std::fscanf(answers, "%d", &number) != 1) _exit(1);
  return number;
}

void Tetris::forget() const {
  for (int c = 0; c < width; ++c) delete[] data[c];
  delete[] data;
  delete[] heights;
}

int Tetris::ask(const char* method, void* caller, int first, int second, int third) const {
  std::fflush(stdout);
  dprintf(4, "{\"method\":\"%s\",\"board\":%d,\"args\":[%d,%d,%d],\"at\":%lu}\n", method, number, first,
          second, third, reinterpret_cast<unsigned long>(caller) - SLIDE);
  int result = read_number();
  forget();
  width = read_number();
  heights = new int[width];
  data = new char*[width];
  for (int c = 0; c < width; ++c) {
    heights[c] = read_number();
    data[c] = heights[c] ? new char[heights[c]] : nullptr;
    for (int row = 0; row < heights[c]; ++row) data[c][row] = read_number();
  }
  return result;
}

Tetris::Tetris(int w) : width(0), heights(), data(), number(++boards_made) { ask("Tetris", CALLER, w); }
Tetris::Tetris(const Tetris& other) : width(0), heights(), data(), number(++boards_made) {
  ask("copy", CALLER, other.number);
}
Tetris& Tetris::operator=(const Tetris& other) {
  ask("=", CALLER, other.number);
  return *this;
}
Tetris::~Tetris() {
  ask("destructor", CALLER);
  forget();
}

int Tetris::get_width() const { return ask("get_width", CALLER); }
int Tetris::get_max_height() const { return ask("get_max_height", CALLER); }
int Tetris::count_squares() const { return ask("count_squares", CALLER); }
int Tetris::remove_full_rows() { return ask("remove_full_rows", CALLER); }
void Tetris::add_piece(char piece, int rotation, int position) {
  ask("add_piece", CALLER, static_cast<unsigned char>(piece), rotation, position);
}
void Tetris::add_left_column() { ask("add_left_column", CALLER); }
void Tetris::add_right_column() { ask("add_right_column", CALLER); }
void Tetris::remove_left_column() { ask("remove_left_column", CALLER); }
void Tetris::remove_right_column() { ask("remove_right_column", CALLER); }
void Tetris::clear() { ask("clear", CALLER); }
void Tetris::destroy() { ask("destroy", CALLER); }

// The parent sends the print's length as the result, and its characters after the columns.
__attribute__((weak)) void Tetris::print() TETRIS_PRINT_IS_CONST {
  for (int left = ask("print", CALLER); left > 0; --left) std::putchar(read_number());
}
