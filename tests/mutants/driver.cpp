// Reads steps such as "t add_piece O 0 1", makes each call, and prints every board after it.
// It is compiled with -fno-access-control, to reach the three fields.
#include <cstdio>
#include <cstring>
#include <new>
#include <type_traits>

#include "tetris.h"

static Tetris* boards[128];  // by the letter that names them

// What is abandoned stays within reach, so that it is not taken for the student's leak.
struct Abandoned {
  Tetris* board;
  Abandoned* next;
};
static Abandoned* abandoned;

static void abandon(Tetris*& board) {
  abandoned = new Abandoned{board, abandoned};
  board = nullptr;
}

static const char* read_word() {
  static char word[100000];
  return scanf("%99999s", word) == 1 ? word : "";
}

static int read_number() {
  int number = 0;
  sscanf(read_word(), "%d", &number);
  return number;
}

// Builds a board without running any of the student's code.
static Tetris* read_board() {
  Tetris* board = static_cast<Tetris*>(operator new(sizeof(Tetris)));
  board->width = read_number();
  board->heights = new std::remove_pointer_t<decltype(board->heights)>[board->width];
  board->data = new char*[board->width];
  for (int c = 0; c < board->width; ++c) {
    const char* cells = read_word() + 1;
    int height = board->heights[c] = strlen(cells);
    board->data[c] = height ? new char[height] : nullptr;
    for (int row = 0; row < height; ++row) {
      board->data[c][row] = cells[row] == '.' ? ' ' : cells[row];
    }
  }
  return board;
}

// It branches on every cell, since Valgrind objects to an unset value only when it is used.
static void show(const Tetris& board) {
  printf("%d", int(board.width));
  for (int c = 0; c < board.width; ++c) {
    printf(" %d[", int(board.heights[c]));
    for (int row = 0; row < board.heights[c]; ++row) {
      char cell = board.data[c][row];
      putchar_unlocked(cell >= ' ' && cell <= '~' ? cell : '?');
    }
    putchar_unlocked(']');
  }
}

static void call(Tetris*& board, const char* method) {
  auto is = [method](const char* name) { return strcmp(method, name) == 0; };
  if (is("get_width")) printf("%d", board->get_width());
  else if (is("get_max_height")) printf("%d", board->get_max_height());
  else if (is("count_squares")) printf("%d", board->count_squares());
  else if (is("remove_full_rows")) printf("%d", board->remove_full_rows());
  else printf("-");

  if (is("new")) board = new Tetris(read_number());
  if (is("add_piece")) {
    char piece = read_word()[0];
    int rotation = read_number();
    board->add_piece(piece, rotation, read_number());
  }
  if (is("add_left_column")) board->add_left_column();
  if (is("add_right_column")) board->add_right_column();
  if (is("remove_left_column")) board->remove_left_column();
  if (is("remove_right_column")) board->remove_right_column();
#ifdef HAS_DESTROY
  if (is("destroy")) board->destroy();
#else
  if (is("clear")) board->clear();
  if (is("copy")) board = new Tetris(*boards[read_word()[0]]);
  if (is("assign")) *board = *boards[read_word()[0]];
#endif
  if (is("destroy")) {
    delete board;
    board = nullptr;
  }
  if (is("abandon") || is("overwrite")) abandon(board);
  if (is("overwrite")) board = read_board();
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);  // a crash must not swallow the steps before it
  char name, method[32];
  while (scanf(" %c %31s", &name, method) == 2) {
    call(boards[name], method);
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      if (!boards[letter]) continue;
      printf(" %c: ", letter);
      show(*boards[letter]);
    }
    printf("\n");
  }
}
