// Replaces new, malloc and their kin, for the student's code and for the libraries that it calls.
// Each is weak, so that a student's own version takes its place.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "runtime.h"

using namespace tetris_check;

TETRIS_WEAK void* operator new(std::size_t size) { return allocate(size, SINGLE, TETRIS_CALLER); }
TETRIS_WEAK void* operator new[](std::size_t size) { return allocate(size, ARRAY, TETRIS_CALLER); }
TETRIS_WEAK void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return allocate(size, SINGLE, TETRIS_CALLER);
}
TETRIS_WEAK void* operator new[](std::size_t size, const std::nothrow_t&) noexcept {
  return allocate(size, ARRAY, TETRIS_CALLER);
}
TETRIS_WEAK void operator delete(void* pointer) noexcept { release(pointer, SINGLE); }
TETRIS_WEAK void operator delete[](void* pointer) noexcept { release(pointer, ARRAY); }
TETRIS_WEAK void operator delete(void* pointer, std::size_t) noexcept { operator delete(pointer); }
TETRIS_WEAK void operator delete[](void* pointer, std::size_t) noexcept { operator delete[](pointer); }

static char* duplicate(const char* text, std::size_t length, void* site) {
  char* copy = static_cast<char*>(allocate(length + 1, MALLOC, site));
  std::memcpy(copy, text, length);
  copy[length] = 0;
  return copy;
}

TETRIS_REPLACE(void*, malloc, std::size_t size) { return allocate(size, MALLOC, TETRIS_CALLER); }
TETRIS_REPLACE(void*, calloc, std::size_t count, std::size_t size) {
  return std::memset(allocate(count * size, MALLOC, TETRIS_CALLER), 0, count * size);
}
TETRIS_REPLACE(void*, realloc, void* pointer, std::size_t size) {
  void* grown = pointer && !size ? nullptr : allocate(size, MALLOC, TETRIS_CALLER);
  if (Block* old = block_at(pointer)) std::memcpy(grown, pointer, std::min(old->size, size));
  release(pointer, MALLOC);
  return grown;
}
TETRIS_REPLACE(void*, aligned_alloc, std::size_t alignment, std::size_t size) {
  return allocate(size, MALLOC, TETRIS_CALLER, alignment);
}
TETRIS_REPLACE(void*, memalign, std::size_t alignment, std::size_t size) {
  return allocate(size, MALLOC, TETRIS_CALLER, alignment);
}
TETRIS_REPLACE(int, posix_memalign, void** result, std::size_t alignment, std::size_t size) {
  *result = allocate(size, MALLOC, TETRIS_CALLER, alignment);
  return 0;
}
TETRIS_REPLACE(char*, strdup, const char* text) { return duplicate(text, std::strlen(text), TETRIS_CALLER); }
TETRIS_REPLACE(char*, strndup, const char* text, std::size_t most) {
  return duplicate(text, strnlen(text, most), TETRIS_CALLER);
}
TETRIS_REPLACE(void, free, void* pointer) { release(pointer, MALLOC); }
