// Sees each load and store of the student's code before it happens.
//
// Their files are compiled with -fsanitize=thread, which makes the compiler call these, and
// linked without the sanitizer's own library. So there is no shadow memory to reserve.
#include "runtime.h"

namespace tetris_check {

const std::size_t STACK_BYTES = 8 << 20;
bool is_spoilt = !HOOKED;
long steps, most_steps;
std::uint32_t path;

// An index of a std::array is a mistake only once it is used: `&a[4]` may just mark the end.
static struct {
  const void* address;
  long index, size;
} past_the_end;

static bool in_a_board(const unsigned char* address) {
  for (int index = 0; index < board_count; ++index) {
    const unsigned char* start = static_cast<const unsigned char*>(boards[index]);
    if (start && address >= start && address < start + their_class.size) return true;
  }
  return false;
}

static void check_pointer(std::uintptr_t address, const char* verb) {
  const std::uintptr_t NEAR = 1 << 16;
  if (address + NEAR < 2 * NEAR) {
    mistake("crash", "null", "it %s through a null pointer", verb);
    give_up();
  }
  const int HALF = 4 * sizeof address;  // of its bits. An index may have changed the lower half
  if (address >> HALF == UINTPTR_MAX / 0xff * UNWRITTEN >> HALF) {
    mistake("crash", "unset", "it %s through a pointer that was never set", verb);
    give_up();
  }
}

static void touch_block(const Block& block, const unsigned char* address, long size, long item, bool writes) {
  const char *verb = writes ? "writes" : "reads", *access = writes ? "write" : "read";
  long offset = address - block.start, length = block.size;
  if (block.live && offset >= 0 && size >= 0 && offset + size <= length) {
    if (!writes && (size > item || *address == UNWRITTEN)) read_block(block, address, size, item);
    return;
  }
  if (!block.live) {
    stray("use-after-free", access, &block, offset, "it %s an array that was freed", verb);
  } else {
    long first = offset < 0 || offset >= length ? offset : length;
    // memcpy and its kin do not say how large an entry is.
    const char* words = size == item ? "it %s index %ld of an array of size %ld"
                                     : "it %s byte %ld of an array of %ld bytes";
    stray("out-of-bounds", access, &block, first, words, verb, first / item, length / item);
  }
  if (size < 0 || !in_arena(address + size)) {  // how far it would get is up to the machine
    mistake("crash", "size", "it %s a negative or huge number of bytes", verb);
    give_up();
  }
  is_spoilt |= writes && (offset < -64 || offset + size > length + 64);  // beyond the guards
  if (!writes && guess.origin == STRAYS) read_stray(block, address, size);
}

void touch(const void* pointer, std::size_t size, std::size_t item, bool writes) {
  if (!size) return;
  if (!watching) return require_mapped(pointer, size, writes);  // as while their globals are made
  Unwatched unwatched;
  if (ticks_left) settle();
  const unsigned char* address = static_cast<const unsigned char*>(pointer);
  const char* verb = writes ? "writes" : "reads";
  if (pointer && pointer == past_the_end.address) {
    mistake("out-of-bounds", "fixed", "it %s index %ld of a std::array of size %ld", verb, past_the_end.index,
            past_the_end.size);
    give_up();
  }
  past_the_end.address = nullptr;
  bool shows = false;  // in the picture
  if (pointer >= __builtin_frame_address(0) && pointer <= stack_base) {
    if (!writes && size < STACK_BYTES) read_local(address, size, item);
  } else if (const Block* block = block_around(pointer)) {
    touch_block(*block, address, size, item, writes);
    is_spoilt |= writes && block < blocks + blocks_at_start;
    shows = block->how != SINGLE || block->was_field;
  } else if (in_a_board(address)) {
    if (!writes && *address == UNWRITTEN) read_field(address, size);
    shows = true;
  } else {
    check_pointer(reinterpret_cast<std::uintptr_t>(pointer), verb);
    require_mapped(pointer, size, writes);
    if (writes) note_root(pointer, size);
    is_spoilt |= writes;
  }
  if (ticks_left) record(writes && shows ? ABOUT_TO_WRITE : PASSING);
}

}  // namespace tetris_check

using namespace tetris_check;

// prelude.h calls these three.
void __tetris_past_the_end(const void* address, long index, long size) { past_the_end = {address, index, size}; }

void __tetris_no_return() {
  if (watching) {
    Unwatched unwatched;
    stray("missing-return", "no return", nullptr, 0, "a `return` is missing");
  }
}

void* __tetris_rubbish() {
  alignas(64) static unsigned char bytes[1024];
  Unwatched unwatched;
  return std::memset(bytes, UNWRITTEN, sizeof bytes);
}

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
    is_spoilt = true; \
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

// -fsanitize-coverage calls this at each step. Counting them is the same on a slow machine.
void __sanitizer_cov_trace_pc() {
  if (!watching) return;
  path = path * 31 + reinterpret_cast<std::uintptr_t>(TETRIS_CALLER);
  if (ticks_left) record_step(TETRIS_CALLER);
  if (++steps != most_steps) return;
  mistake("hang", "steps", "");
  give_up();
}

// -fsanitize=bounds calls this for a local or global array, which has no guards.
void __ubsan_handle_out_of_bounds(void*, long index) {
  if (!watching) return;
  watching = false;
  mistake("out-of-bounds", "fixed", "it uses index %d, outside a local or global array", int(index));
  give_up();
}
}
