// What the driver's own files share. The student's code never sees it.
// The numbers named TETRIS_... come from toolchain.py.
#pragma once
#include <cstddef>
#include <cstdint>

#include "driver.h"

namespace tetris_check {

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
};
extern Block* blocks;
extern int block_count;
void* allocate(std::size_t size, How how, void* site);
bool in_arena(const void* pointer);
Block* block_around(const void* pointer);
Block* block_at(const void* pointer);
void check_guards();
void note_root(const void* address, std::size_t size);
void mark_reachable(bool from_globals_too);

// replies.cpp: what the player is told.
void say(const char* format, ...);
void send();
void say_outcome(Result result);
void mistake(const char* kind, const char* cause, const char* format, ...);
void stray(const char* kind, const char* access, const Block* block, long index, const char* format, ...);
[[noreturn]] void blame_machine(const char* what);
[[noreturn]] void give_up();
enum Tick { PASSING, ABOUT_TO_WRITE, CHANGED };
void record(Tick tick);
void settle();

// driver.cpp: the game.
const int MOST_BOARDS = TETRIS_MOST_BOARDS;
extern void* boards[MOST_BOARDS];
extern int current_call, mistake_count;
extern bool watching;  // the student's code is running, and not ours
extern bool muted;     // their constructor runs only to prepare a board that we fill
extern long ticks_left, first_identity;
extern char* stack_base;

struct Unwatched {
  bool was = watching;
  Unwatched() { watching = false; }
  ~Unwatched() { watching = was; }
};

}  // namespace tetris_check
