// Replaces new and delete, to learn each array's true size and who never freed it.
//
// Blocks come from one arena and are never reused, so an address names one block for good,
// and the rubbish that a faulty program reads is the same on every run.
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

#include "driver.h"

#ifdef SANITIZED
extern "C" {
void __asan_poison_memory_region(const volatile void*, std::size_t);
void __asan_unpoison_memory_region(const volatile void*, std::size_t);
void* __asan_get_report_address();
int __asan_get_report_access_type();
const char* __asan_get_report_description();
}
#else
#define __asan_poison_memory_region(start, size)
#define __asan_unpoison_memory_region(start, size)
#endif

#ifdef __linux__
extern char __data_start[], _end[];
#endif

namespace tetris_check {

const std::size_t ARENA_BYTES = 64 << 20, GUARD_BYTES = 128;
const int MOST_BLOCKS = ARENA_BYTES / (2 * GUARD_BYTES);

Block* blocks;
int block_count, current_call = -1, fields_freed;
static unsigned char* arena;
static std::size_t used;

static void* reserve(std::size_t size) {
  return mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
}

static void* allocate(std::size_t size, How how, void* site) {
  if (!arena) {
    // The margins give a stray index somewhere harmless to land.
    arena = static_cast<unsigned char*>(reserve(ARENA_BYTES + 8192)) + 4096;
    blocks = static_cast<Block*>(reserve(MOST_BLOCKS * sizeof(Block)));
  }
  if (size > ARENA_BYTES) {
    fault("crash", "it asks for an array of %s size", size > SIZE_MAX / 2 ? "negative" : "huge");
    give_up();
  }
  std::size_t whole = (size + 15) / 16 * 16 + 2 * GUARD_BYTES;
  if (used + whole > ARENA_BYTES) {
    fault("memory-limit", "it keeps allocating, past the limit of 64 MiB for one game");
    give_up();
  }
  unsigned char* start = arena + used + GUARD_BYTES;
  std::memset(arena + used, GUARD, whole);
  std::memset(start, UNWRITTEN, size);
  __asan_poison_memory_region(arena + used, whole);
  __asan_unpoison_memory_region(start, size);
  used += whole;
  blocks[block_count++] = {start, size, how, current_call, site, true, false, false, false};
  return start;
}

// The block whose cells or guards hold this address.
static Block* block_around(const void* pointer) {
  const unsigned char* address = static_cast<const unsigned char*>(pointer);
  if (!block_count || address < arena || address >= arena + used) return nullptr;
  int low = 0, high = block_count;
  while (high - low > 1) {
    int middle = (low + high) / 2;
    (address < blocks[middle].start - GUARD_BYTES ? high : low) = middle;
  }
  return &blocks[low];
}

Block* block_at(const void* pointer) {
  Block* block = block_around(pointer);
  return block && block->start == pointer ? block : nullptr;
}

static void release(void* pointer, How how) {
  static const char* const MAKERS[] = {"new", "new[]", "malloc"};
  static const char* const FREERS[] = {"delete", "delete[]", "free"};
  if (!pointer) return;
  Block* block = block_at(pointer);
  if (!block) {
    fault("bad-free", "%s is given a pointer that was never set, or that no %s returned",
          FREERS[how], MAKERS[how]);
  } else if (!block->live) {
    fault("double-free", "it frees an array that was freed before");
  } else {
    if (block->how != how) {
      fault("bad-free", "memory from %s is freed with %s; use %s", MAKERS[block->how], FREERS[how],
            FREERS[block->how]);
    }
    block->live = false;
    fields_freed += block->was_field;
    std::memset(pointer, FREED, block->size);
    __asan_poison_memory_region(pointer, (block->size + 7) / 8 * 8);
  }
}

// Without AddressSanitizer, a stray write still leaves a mark.
void check_guards() {
#ifndef SANITIZED
  for (Block* block = blocks; block < blocks + block_count; ++block) {
    long size = block->size;
    for (long index = -16; index < size + 16; ++index) {
      bool inside = index >= 0 && index < size;
      unsigned char expected = inside ? FREED : GUARD;
      if ((inside && block->live) || block->start[index] == expected) continue;
      block->start[index] = expected;
      if (inside) fault("use-after-free", "it writes to an array that was freed");
      else fault("out-of-bounds", "it writes byte %ld of an array of %ld bytes", index, size);
    }
  }
#endif
}

static void mark(const void* start, std::size_t size) {
  void* const* words = static_cast<void* const*>(start);
  for (std::size_t index = 0; index < size / sizeof(void*); ++index) {
    Block* block = block_around(words[index]);
    if (block && block->live && !block->reached) {
      block->reached = true;
      mark(block->start, block->size);
    }
  }
}

void mark_reachable(void* const* boards, int count) {
  for (int index = 0; index < block_count; ++index) blocks[index].reached = false;
  for (int index = 0; index < count; ++index) {
    if (boards[index]) mark(boards[index], board_size);
  }
}

// A table that a static variable keeps for good is no leak.
bool held_by_a_global(const Block& block) {
#ifdef __linux__
  char* first = __data_start + -reinterpret_cast<std::uintptr_t>(__data_start) % sizeof(void*);
  for (void** word = reinterpret_cast<void**>(first); word + 1 <= (void**)_end; ++word) {
    if (*word != arena) mark(word, sizeof(void*));
  }
#endif
  return block.reached;
}

}  // namespace tetris_check

using namespace tetris_check;

#ifdef SANITIZED
extern "C" void __asan_on_error() {
  unsigned char* address = static_cast<unsigned char*>(__asan_get_report_address());
  const char* verb = __asan_get_report_access_type() ? "writes" : "reads";
  Block* block = block_around(address);
  long index = block ? address - block->start : 0, size = block ? block->size : 0;
  if (!block) {
    fault("out-of-bounds", "it %s memory that it does not own (%s)", verb,
          __asan_get_report_description());
  } else if (index >= 0 && index < size && !block->live) {
    fault("use-after-free", "it %s an array that was freed", verb);
  } else {
    fault("out-of-bounds", "it %s byte %ld of an array of %ld bytes", verb, index, size);
  }
}
#endif

#define CALLER __builtin_return_address(0)
void* operator new(std::size_t size) { return allocate(size, SINGLE, CALLER); }
void* operator new[](std::size_t size) { return allocate(size, ARRAY, CALLER); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return allocate(size, SINGLE, CALLER);
}
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept {
  return allocate(size, ARRAY, CALLER);
}
void operator delete(void* pointer) noexcept { release(pointer, SINGLE); }
void operator delete[](void* pointer) noexcept { release(pointer, ARRAY); }
void operator delete(void* pointer, std::size_t) noexcept { release(pointer, SINGLE); }
void operator delete[](void* pointer, std::size_t) noexcept { release(pointer, ARRAY); }

void* tetris_check_malloc(std::size_t size) noexcept { return allocate(size, MALLOC, CALLER); }
void* tetris_check_calloc(std::size_t count, std::size_t size) noexcept {
  return std::memset(allocate(count * size, MALLOC, CALLER), 0, count * size);
}
void* tetris_check_realloc(void* pointer, std::size_t size) noexcept {
  void* grown = allocate(size, MALLOC, CALLER);
  if (Block* old = block_at(pointer)) std::memcpy(grown, pointer, old->size < size ? old->size : size);
  release(pointer, MALLOC);
  return grown;
}
void tetris_check_free(void* pointer) noexcept { release(pointer, MALLOC); }
