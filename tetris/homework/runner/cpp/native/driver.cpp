// Obeys the player's commands, which protocol.py describes.
#include <cstdlib>
#include <cstring>

#include "runtime.h"

static void print_nothing() {
  using namespace tetris_check;
  if (!is_in_a_test_program) return;
  blame_machine("it calls Tetris::print, which none of the files defines. Copy it from the end of the kit's main.cpp");
}

// In the course, the test program defines Tetris::print. These stand in unless the student has.
extern "C" __attribute__((weak)) void _ZNK6Tetris5printEv(const void*) { print_nothing(); }
extern "C" __attribute__((weak)) void _ZN6Tetris5printEv(void*) { print_nothing(); }

namespace tetris_check {

void* boards[MOST_BOARDS];
int board_count, current_call = -1;
bool is_in_a_test_program;
bool watching, muted;
long ticks_left, first_identity;
char* stack_base;

void stop(Ending ending, const char* more) {
  switch (ending) {
    case LATE: mistake("hang", "limit", ""); break;
    case ABORTS: mistake("crash", "abort", "it aborts, as a failed assert does"); break;
    case EXITS: mistake("crash", "exit", "it ends the program with exit()"); break;
    case DIVIDES_BY_ZERO: mistake("crash", "zero", "it divides by zero"); break;
    case FILLS_A_FILE: mistake("crash", "file", "it writes more to a file than is allowed"); break;
    case FILLS_THE_STACK:
      mistake("crash", "stack", "the stack overflows: endless recursion, or a huge local array");
      break;
    case FOLLOWS_NULL: mistake("crash", "null", "it goes through a null pointer"); break;
    case GETS_A_SIGNAL: mistake("crash", "signal", "it is stopped by a signal (%s)", more); break;
    case TERMINATES: mistake("crash", "exception", "it calls std::terminate"); break;
    case ASKS_FOR_NEGATIVE_SIZE: mistake("crash", "size", "it asks for an array of negative size"); break;
    case THROWS: mistake("crash", "exception", more ? "it throws an exception: %s" : "it throws an exception", more);
  }
  give_up();
}

static void* fresh_board(int index) {
  if (index >= board_count) board_count = index + 1;
  static void* storage[MOST_BOARDS];
  if (!storage[index]) storage[index] = reserve(their_class.size);
  return boards[index] = std::memset(storage[index], UNWRITTEN, their_class.size);
}

// A local that instrument.py could not mark then holds our filling too, and not what the machine left.
__attribute__((noinline)) static void fill_stack() {
  volatile std::uint64_t words[512];
  for (auto& word : words) word = UNWRITTEN * 0x0101010101010101u;
}

static Result watched(const char* name, void* board, void* other, char piece, int first, int second) {
  const Method* method = their_class.methods();
  while (std::strcmp(method->name, name)) ++method;
  Arguments arguments = {board, other, piece, first, second, {false, 0}};
  steps = path = 0;
  forget_locals();
  fill_stack();
  watching = true;
  method->call(&arguments);
  watching = false;
  leave_if_forked();
  settle();
  return arguments.result;
}

static void call(const char* method, char* rest) {
  int index = std::strtol(rest, &rest, 10);
  char piece = rest[1];
  int first = std::strtol(rest + 2, &rest, 10), second = std::strtol(rest, &rest, 10);
  if (!boards[index]) fresh_board(index);
  record_start();
  Result result = watched(method, boards[index], boards[first % MOST_BOARDS], piece, first, second);
  // As at the end of a scope, the destructor runs after destroy() too.
  if (!std::strcmp(method, "destroy")) watched("destructor", boards[index], nullptr, 0, 0, 0);
  record_end();
  if (!std::strncmp(method, "destr", 5)) boards[index] = nullptr;
  if (!HOOKED) check_guards();
  say_outcome(result);
}

static int hex_digit(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

static void put(char* rest) {
  int index = std::strtol(rest, &rest, 10);
  bool construct = std::strtol(rest, &rest, 10);
  How how = std::strtol(rest, &rest, 10) ? ARRAY : ANYHOW;
  int width = std::strtol(rest, &rest, 10);
  void* board = fresh_board(index);
  muted = true;
  if (construct) watched("Tetris", board, nullptr, 0, width, 0);  // for any other members
  muted = false;
  char** data = static_cast<char**>(allocate(width * sizeof(char*), how, nullptr));
  void* heights = allocate(width * their_class.fields(board).height_size, how, nullptr);
  their_class.set_fields(board, width, heights, data);
  for (int c = 0; c < width; ++c) {
    std::size_t size = std::strcspn(rest += 2, " ") / 2;
    their_class.set_height(board, c, size);
    data[c] = size ? static_cast<char*>(allocate(size, how, nullptr)) : nullptr;
    for (std::size_t row = 0; row < size; ++row, rest += 2) {
      data[c][row] = hex_digit(rest[0]) * 16 + hex_digit(rest[1]);
    }
  }
  say_outcome({false, 0});
}

static void obey(const char* command, char* rest) {
  if (!std::strcmp(command, "game")) {
    first_identity = std::atol(rest);
    std::memset(boards, 0, sizeof boards);
    current_call = -1;
    ticks_left = most_steps = 0;
    guess = {};
  } else if (!std::strcmp(command, "record")) {
    ticks_left = std::atol(rest);
  } else if (!std::strcmp(command, "steps")) {
    most_steps = std::atol(rest);
  } else if (!std::strcmp(command, "guess")) {
    guess.origin = as_loaded(std::strtoul(rest, &rest, 10));
    guess.byte = std::atoi(rest);
  } else {
    ++current_call;
    forget_mistakes();
    if (!std::strcmp(command, "put")) put(rest);
    else call(command, rest);
  }
}

void say_started() {
  say("{\"started\":true}");
  send();
}

void say_methods() {
  say("{\"methods\":\"");
  for (const Method* method = their_class.methods(); method->name; ++method) {
    if (method->call(nullptr)) say("%s ", method->name);
  }
  say(their_class.is_too_large ? "\",\"extra\":[\"room for a fourth field\"]}" : "\"}");
  send();
}

void begin_playing() {
  std::atexit([] { stop(EXITS); });
  note_start();
}

void obey_line(char* line) {
  for (char *command = line, *end; (end = std::strchr(command, ';')); command = end + 1) {
    *end = 0;
    char* rest = std::strchr(command, ' ');
    *rest++ = 0;
    obey(command, rest);
  }
}

bool can_go_on_to(const char* line) {
  bool is_new_game = !std::strncmp(line, "game ", 5);
  return !is_new_game || (!is_spoilt && rewind_heap());
}

}  // namespace tetris_check
