// The host of the driver when it is WebAssembly in a browser. ../process.cpp is the other.
//
// There is no fork and no signal. The browser makes a fresh instance for a game that needs one,
// and after a trap it calls `stopped`. tetris/site/page/workers/driver.js is that half.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>

#include "../runtime.h"

// The linker defines these. The stack comes first in memory, then constants, then globals.
extern "C" char __stack_high, __global_base;
extern "C" void __wasm_call_ctors();
TETRIS_WEAK int __tetris_test_program(int count, char** words);  // test_program.cpp

namespace tetris_check {

const std::size_t PAGE_BYTES = 1 << 16;
static char* line;  // of commands
static std::size_t line_room;

void write_replies(const char* bytes, std::size_t length) { browser::reply(bytes, length); }

void* reserve(std::size_t size) {
  std::size_t page = __builtin_wasm_memory_grow(0, (size + PAGE_BYTES - 1) / PAGE_BYTES);
  if (page == SIZE_MAX) blame_machine("this device has too little memory to spare for the class's games");
  return reinterpret_cast<void*>(page * PAGE_BYTES);
}

unsigned long as_in_the_file(void* address) { return reinterpret_cast<unsigned long>(address); }
void* as_loaded(unsigned long site) { return reinterpret_cast<void*>(site); }

bool is_in_this_program(void* address) { return as_in_the_file(address) != TETRIS_IN_A_LIBRARY; }

// A system would protect these places. Here all memory is alike, and only its end traps.
void require_mapped(const void* pointer, std::size_t size, bool writes) {
  std::uint64_t end = std::uint64_t(reinterpret_cast<std::uintptr_t>(pointer)) + size;
  bool is_beyond = end > std::uint64_t(__builtin_wasm_memory_size(0)) * PAGE_BYTES;
  bool is_below_the_stack = pointer < __builtin_frame_address(0);
  bool is_constant = pointer >= &__global_base && pointer < &first_global;
  if (is_below_the_stack && reinterpret_cast<std::uintptr_t>(pointer) < PAGE_BYTES) stop(FOLLOWS_NULL);
  if (is_beyond || is_below_the_stack || (writes && is_constant)) stop(GETS_A_SIGNAL, "Segmentation fault");
}

void leave_if_forked() {}

void give_up() { _exit(0); }

TETRIS_EXPORT(start) void start() {
  stack_base = &__stack_high;
  say_started();
  std::set_terminate([] { stop(TERMINATES); });
  __wasm_call_ctors();
  say_methods();
}

TETRIS_EXPORT(beginPlaying) void exported_begin_playing() { begin_playing(); }

TETRIS_EXPORT(roomForLine) char* room_for_line(std::size_t size) {
  if (size > line_room) line = static_cast<char*>(reserve(line_room = 2 * size));
  return line;
}

TETRIS_EXPORT(canGoOn) bool can_go_on() { return can_go_on_to(line); }
TETRIS_EXPORT(obey) void exported_obey() { obey_line(line); }

// The line is its one argument, or else is empty.
TETRIS_EXPORT(runTestProgram) void run_test_program() {
  static char name[] = "a.out";
  static char* words[] = {name, *line ? line : nullptr, nullptr};
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // what is printed before a crash must not be lost
  watching = is_in_a_test_program = true;
  std::exit(__tetris_test_program(*line ? 2 : 1, words));
}

TETRIS_EXPORT(stopped) void stopped(int trap) {
  enum { CLOCK, STACK, MEMORY, DIVISION, OTHER };  // as in driver.js
  browser::has_trapped = true;
  if (trap == CLOCK) stop(LATE);
  if (trap == STACK) stop(FILLS_THE_STACK);
  if (trap == DIVISION) stop(DIVIDES_BY_ZERO);
  stop(GETS_A_SIGNAL, trap == MEMORY ? "Segmentation fault" : "Illegal instruction");
}

}  // namespace tetris_check

extern "C" {
// Without this, Clang would leave out a division by a plain 0.
void __ubsan_handle_divrem_overflow(void*, void*, void*) { tetris_check::stop(tetris_check::DIVIDES_BY_ZERO); }

struct ShiftedType {  // as Clang describes it
  const char* file;
  std::uint32_t line, column;
  const struct { std::uint16_t kind, size; char name[1]; }* type;
};

// Any other shift that is too far does the same here as on Linux.
void __ubsan_handle_shift_out_of_bounds(const ShiftedType* shifted, void*, void*) {
  const char* name = shifted->type->name;
  tetris_check::Unwatched unwatched;
  if (!std::strstr(name, "long") || std::strstr(name, "long long")) return;
  static char words[400];
  std::snprintf(words, sizeof words,
                "%s:%u shifts a `size_t` or a `long` by 32 bits or more, and here it has only 32. "
                "So the class cannot be judged here; `tetris check` can", std::strrchr(shifted->file, '/') + 1, shifted->line);
  tetris_check::blame_machine(words);
}
}
