// What the driver knows of the student's class: plain functions, which adapter.cpp defines.
// It is included before their code, so it includes little, and its names keep out of the way.
#pragma once
#include <cstddef>

namespace tetris_check {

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
void set_fields(void* board, int width, void* heights, char** data);
void set_height(void* board, int column, int height);
Result perform(const char* method, void* board, void* other, char piece, int first, int second);

}  // namespace tetris_check

// The student's malloc and free are renamed to these, in <malloc.h> too: hence C linkage.
extern "C" {
void* tetris_check_malloc(std::size_t size) noexcept;
void* tetris_check_calloc(std::size_t count, std::size_t size) noexcept;
void* tetris_check_realloc(void* pointer, std::size_t size) noexcept;
void tetris_check_free(void* pointer) noexcept;
}
