// What the driver's own files share. The student's code never sees it.
// The numbers named TETRIS_... come from toolchain.py.
#pragma once
#include <cstddef>
#include <cstdint>

#include "driver.h"

#ifdef __wasm__
#include "wasm/browser.h"
#define TETRIS_CALLER browser::caller()
#define TETRIS_TAKE_STACK browser::take_stack
#else
#include <execinfo.h>
#define TETRIS_CALLER __builtin_return_address(0)
#define TETRIS_TAKE_STACK backtrace
#endif

#define TETRIS_WEAK __attribute__((weak))
// Defines a function of the C library by its symbol, whatever the headers declare it to be.
#define TETRIS_QUOTED(text) #text
#define TETRIS_SYMBOL(prefix, name) __asm__(TETRIS_QUOTED(prefix) #name)
#define TETRIS_REPLACE(result, name, ...) \
  TETRIS_WEAK result our_##name(__VA_ARGS__) TETRIS_SYMBOL(__USER_LABEL_PREFIX__, name); \
  result our_##name(__VA_ARGS__)

namespace tetris_check {

using namespace __tetris;
static const Class& their_class = __tetris_class;

// heap.cpp: every allocation.
enum How { SINGLE, ARRAY, MALLOC, ANYHOW };  // what the checker put in may be freed in any way
const unsigned char UNWRITTEN = TETRIS_UNWRITTEN, GUARD = TETRIS_GUARD, FREED = TETRIS_FREED;
struct Block {  // one allocation: an array, or a single object
  unsigned char* start;
  std::size_t size;
  How how;
  int call;  // the call that allocated it, or -1 if it is nobody's to free
  void* site;
  bool live, was_field, reached, reported, attached;
  unsigned char counted_for;  // the last board, from 1, whose bytes include it
};
extern Block* blocks;
extern int block_count, blocks_at_start;  // the globals made those, before any game
void* allocate(std::size_t size, How how, void* site, std::size_t alignment = 1);
void release(void* pointer, How how);
bool in_arena(const void* pointer);
Block* block_around(const void* pointer);
Block* block_at(const void* pointer);
void check_guards();
void note_start();
bool rewind_heap();
void note_root(const void* address, std::size_t size);
void mark_reachable(bool from_globals_too);

// replies.cpp: what the player is told.
void say(const char* format, ...);
void send();
void say_outcome(Result result);
void mistake(const char* kind, const char* cause, const char* format, ...);
void stray(const char* kind, const char* access, const Block* block, long offset, const char* format, ...);
void doubt(void* origin, const char* format, ...);
void forget_mistakes();
[[noreturn]] void blame_machine(const char* what);
enum Tick { PASSING, ABOUT_TO_WRITE, CHANGED };
void record(Tick tick);
void settle();
void record_start();
void record_end();
void record_step(void* address);

// hooks.cpp: each access. `item` is the size of the array's entries.
void touch(const void* pointer, std::size_t size, std::size_t item, bool writes);
extern bool is_spoilt;          // the game has left something behind that cannot be undone
extern long steps, most_steps;  // a step is a run of code with no branch in it
extern std::uint32_t path;      // a hash of the steps that this call has taken

// unset_values.cpp: values that were never set. An *origin* is the site that declared or allocated one.
static void* const FIELDS = reinterpret_cast<void*>(TETRIS_FIELDS);
static void* const STRAYS = reinterpret_cast<void*>(TETRIS_STRAYS);
extern struct Guess {
  void* origin;
  unsigned char byte;
} guess;
unsigned char filling_for(void* origin);
void forget_locals();
void read_local(const unsigned char* address, std::size_t size, std::size_t item);
void read_block(const Block& block, const unsigned char* address, std::size_t size, std::size_t item);
void read_field(const unsigned char* address, std::size_t size);
void read_stray(const Block& block, const unsigned char* address, std::size_t size);

// driver.cpp: the game.
const int MOST_BOARDS = TETRIS_MOST_BOARDS;
extern void* boards[MOST_BOARDS];
extern int board_count, current_call;  // no slot from `board_count` on is in use
extern bool is_in_a_test_program;      // and not in a game
extern bool watching;  // the student's code is running, and not ours
extern bool muted;     // their constructor runs only to prepare a board that we fill
extern long ticks_left, first_identity;
extern char* stack_base;
enum Ending {
  LATE, ABORTS, EXITS, DIVIDES_BY_ZERO, FILLS_A_FILE, FILLS_THE_STACK, FOLLOWS_NULL, GETS_A_SIGNAL,
  TERMINATES, ASKS_FOR_NEGATIVE_SIZE, THROWS,
};
[[noreturn]] void stop(Ending ending, const char* more = nullptr);
void say_started();
void say_methods();
void begin_playing();
void obey_line(char* line);
bool can_go_on_to(const char* line);  // if not, that line needs a fresh copy of the program

// The host, which starts a game, stops it and finds its place: process.cpp or wasm/host.cpp.
void write_replies(const char* bytes, std::size_t length);
void* reserve(std::size_t size);  // for the driver's own use
unsigned long as_in_the_file(void* address);
void* as_loaded(unsigned long site);
bool is_in_this_program(void* address);  // and not in a library
void require_mapped(const void* pointer, std::size_t size, bool writes);
void leave_if_forked();
[[noreturn]] void give_up();

struct Unwatched {
  bool was = watching;
  Unwatched() { watching = false; }
  ~Unwatched() { watching = was; }
};

}  // namespace tetris_check
