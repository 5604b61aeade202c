// Sees each load and store of the student's code before it happens.
//
// Their files are compiled with -fsanitize=thread, which makes the compiler call these, and
// linked without the sanitizer's own library. So there is no shadow memory to reserve.
#include "runtime.h"

namespace tetris_check {

static bool in_a_board(const char* address) {
  for (void* board : boards) {
    const char* start = static_cast<const char*>(board);
    if (start && address >= start && address < start + their_class.size) return true;
  }
  return false;
}

static void check_pointer(std::uintptr_t address, const char* verb) {
  const std::uintptr_t NEAR = 1 << 16, top = address >> 32;
  if (address + NEAR < 2 * NEAR) {
    mistake("crash", "null", "it %s through a null pointer", verb);
    give_up();
  }
  // Our own filling, and the compilers' patterns for an unset local.
  if (top == UNWRITTEN * 0x01010101u || top == 0xFEFEFEFE || top == 0xAAAAAAAA) {
    mistake("crash", "unset", "it %s through a pointer that was never set", verb);
    give_up();
  }
}

void touch(const void* pointer, std::size_t size, std::size_t item, bool writes) {
  if (!watching || !size) return;
  Unwatched unwatched;
  settle();
  const char *address = static_cast<const char*>(pointer), *verb = writes ? "writes" : "reads";
  const char* access = writes ? "write" : "read";
  bool shows = false;  // in the picture
  if (const Block* block = block_around(pointer)) {
    long offset = address - reinterpret_cast<const char*>(block->start), length = block->size;
    long step = item, end = offset + size;
    if (!block->live) {
      stray("use-after-free", access, block, offset / step, "it %s an array that was freed", verb);
    } else if (offset < 0 || end > length) {
      long index = (offset < 0 || offset >= length ? offset : length) / step;
      stray("out-of-bounds", access, block, index, "it %s index %ld of an array of size %ld", verb,
            index, length / step);
    }
    shows = block->how != SINGLE || block->was_field;
  } else if (address < static_cast<char*>(__builtin_frame_address(0)) || address > stack_base) {
    check_pointer(reinterpret_cast<std::uintptr_t>(pointer), verb);
    if (writes && (ticks_left || size >= sizeof(void*)) && !(shows = in_a_board(address))) {
      note_root(pointer, size);
    }
  }
  record(writes && shows ? ABOUT_TO_WRITE : PASSING);
}

}  // namespace tetris_check

using tetris_check::touch;

#define TETRIS_ACCESSES(n) \
  void __tsan_read##n(void* p) { touch(p, n, n, false); } \
  void __tsan_write##n(void* p) { touch(p, n, n, true); } \
  void __tsan_unaligned_read##n(void* p) { touch(p, n, n, false); } \
  void __tsan_unaligned_write##n(void* p) { touch(p, n, n, true); }

// Static locals and shared pointers use these, which the same flag turns into calls.
#define TETRIS_FETCH(bits, how) \
  std::uint##bits##_t __tsan_atomic##bits##_fetch_##how(std::uint##bits##_t* p, std::uint##bits##_t v, int) { \
    return __atomic_fetch_##how(p, v, __ATOMIC_SEQ_CST); \
  }
#define TETRIS_ATOMICS(bits) \
  std::uint##bits##_t __tsan_atomic##bits##_load(std::uint##bits##_t* p, int) { \
    return __atomic_load_n(p, __ATOMIC_SEQ_CST); \
  } \
  void __tsan_atomic##bits##_store(std::uint##bits##_t* p, std::uint##bits##_t v, int) { \
    __atomic_store_n(p, v, __ATOMIC_SEQ_CST); \
  } \
  TETRIS_FETCH(bits, add) TETRIS_FETCH(bits, sub)

extern "C" {
TETRIS_ACCESSES(1) TETRIS_ACCESSES(2) TETRIS_ACCESSES(4) TETRIS_ACCESSES(8) TETRIS_ACCESSES(16)
TETRIS_ATOMICS(8) TETRIS_ATOMICS(16) TETRIS_ATOMICS(32) TETRIS_ATOMICS(64)
void __tsan_read_range(void* p, unsigned long size) { touch(p, size, 1, false); }
void __tsan_write_range(void* p, unsigned long size) { touch(p, size, 1, true); }
void __tsan_init() {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void**) {}
void __tsan_vptr_update(void**, void*) {}

// -fsanitize=bounds calls this for a local or global array, which has no guards.
void __ubsan_handle_out_of_bounds(void*, long index) {
  if (!tetris_check::watching) return;
  tetris_check::watching = false;
  tetris_check::mistake("out-of-bounds", "fixed", "it uses index %d, outside a local or global array", int(index));
  tetris_check::give_up();
}
}
