// What the checker's three C++ files share. It is included before the student's code,
// so it includes little, and its names keep out of the way.
#pragma once
#include <cstddef>

namespace tetris_check {

// adapter.cpp: the student's class, behind plain functions.
struct Fields {
  long long width;
  const void* heights;
  std::size_t height_size;
  char* const* data;
};
struct Result {
  bool present;
  long long value;
};
extern const std::size_t board_size;
const char* methods();
Fields fields(void* board);
long long height(void* board, int column);
Result perform(const char* method, void* board, void* other, char piece, int first, int second);

// heap.cpp: every allocation.
enum How { SINGLE, ARRAY, MALLOC };
const unsigned char UNWRITTEN = 0xBE, GUARD = 0xFB, FREED = 0xDD;
struct Block {
  unsigned char* start;
  std::size_t size;
  How how;
  int call;  // the call that allocated it, or -1 before the game
  void* site;
  bool live, was_field, reached, reported;
};
extern Block* blocks;
extern int block_count, current_call;
extern int fields_freed;  // how many of a board's arrays the current call has freed
Block* block_at(const void* pointer);
void check_guards();
void mark_reachable(void* const* boards, int count);
bool held_by_a_global(const Block& block);

// driver.cpp: reports a fault in the current call.
void fault(const char* kind, const char* format, ...);
[[noreturn]] void give_up();

}  // namespace tetris_check

// The student's malloc and free are renamed to these, in <malloc.h> too: hence C linkage.
extern "C" {
void* tetris_check_malloc(std::size_t size) noexcept;
void* tetris_check_calloc(std::size_t count, std::size_t size) noexcept;
void* tetris_check_realloc(void* pointer, std::size_t size) noexcept;
void tetris_check_free(void* pointer) noexcept;
}
