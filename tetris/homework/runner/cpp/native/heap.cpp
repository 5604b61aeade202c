// Keeps every allocation, to learn each array's true size and who never freed it.
//
// Blocks come from one arena and are not reused in a game, so an address names one block,
// and the rubbish that a faulty program reads is the same on every run.
#include <cstring>

#include "runtime.h"

namespace tetris_check {

const std::size_t ARENA_BYTES = 64 << 20, GUARD_BYTES = 128, MARGIN_BYTES = 4096;
const std::size_t GUESSED_BYTES = 4 << 20;  // a guess that asks for more has shown what it can
const int MOST_BLOCKS = ARENA_BYTES / (2 * GUARD_BYTES), MOST_ROOTS = 4096;

Block* blocks;
int block_count, blocks_at_start;
static unsigned char* arena;
static std::size_t used, used_at_start;
static void* const* roots[MOST_ROOTS];  // the global pointers that the student's code has set
static int root_count;

void* allocate(std::size_t size, How how, void* site, std::size_t alignment) {
  bool theirs = watching;
  Unwatched unwatched;
  settle();
  if (!arena) {
    // The margins give a stray index somewhere harmless to land.
    arena = static_cast<unsigned char*>(reserve(ARENA_BYTES + 2 * MARGIN_BYTES)) + MARGIN_BYTES;
    blocks = static_cast<Block*>(reserve(MOST_BLOCKS * sizeof(Block)));
  }
  if (size > (guess.origin ? GUESSED_BYTES : ARENA_BYTES)) {
    mistake("crash", "size", "it asks for an array of %s size", size > SIZE_MAX / 2 ? "negative" : "huge");
    give_up();
  }
  used += -reinterpret_cast<std::uintptr_t>(arena + used + GUARD_BYTES) % alignment;
  std::size_t whole = (size + 15) / 16 * 16 + 2 * GUARD_BYTES;
  if (used + whole > ARENA_BYTES) {
    mistake("memory-limit", "limit", "it keeps allocating, past the limit of 64 MiB for one game");
    give_up();
  }
  unsigned char* start = arena + used + GUARD_BYTES;
  std::memset(arena + used, GUARD, whole);
  std::memset(start, filling_for(site), size);
  used += whole;
  blocks[block_count++] = {start, size, how, muted ? -1 : current_call, site, true, false, false, false, false};
  if (theirs && how != SINGLE) record(CHANGED);
  return start;
}

bool in_arena(const void* pointer) {
  const unsigned char* address = static_cast<const unsigned char*>(pointer);
  return block_count && address >= arena - MARGIN_BYTES && address < arena + ARENA_BYTES + MARGIN_BYTES;
}

// The block whose cells or guards hold this address, or else the nearest.
Block* block_around(const void* pointer) {
  if (!in_arena(pointer)) return nullptr;
  const unsigned char* address = static_cast<const unsigned char*>(pointer);
  static Block* last = blocks;  // a loop asks about one array again and again
  if (last < blocks + block_count && address >= last->start && address < last->start + last->size) return last;
  int low = 0, high = block_count;
  while (high - low > 1) {
    int middle = (low + high) / 2;
    if (address < blocks[middle].start - GUARD_BYTES) high = middle;
    else low = middle;
  }
  return last = &blocks[low];
}

Block* block_at(const void* pointer) {
  Block* block = block_around(pointer);
  return block && block->start == pointer ? block : nullptr;
}

void release(void* pointer, How how) {
  static const char* const MAKERS[] = {"new", "new[]", "malloc"};
  static const char* const FREERS[] = {"delete", "delete[]", "free"};
  if (!pointer) return;
  bool theirs = watching;
  Unwatched unwatched;
  settle();
  Block* block = block_at(pointer);
  if (reinterpret_cast<std::uintptr_t>(pointer) == UINTPTR_MAX / 0xff * FREED) {  // each byte is FREED
    stray("bad-free", "free", nullptr, 0, "%s is given a pointer that was read from a freed array", FREERS[how]);
  } else if (!block) {
    stray("bad-free", "free", nullptr, 0,
          "%s is given a pointer that was never set, or that no %s returned", FREERS[how], MAKERS[how]);
  } else if (!block->live) {
    stray("double-free", "free", block, 0, "it frees an array that was freed before");
  } else {
    if (block->how != how && block->how != ANYHOW) {
      stray("bad-free", "free", block, 0, "memory from %s is freed with %s, and not with %s",
            MAKERS[block->how], FREERS[how], FREERS[block->how]);
    }
    block->live = false;
    is_spoilt |= block < blocks + blocks_at_start;
    std::memset(pointer, FREED, block->size);
    if (theirs && (block->how != SINGLE || block->was_field)) record(CHANGED);
  }
}

void note_start() {
  used_at_start = used;
  blocks_at_start = block_count;
}

// As it was before the game, unless a library may still point into it. No hook sees its stores,
// as when it makes a static string. Containers use plain `new`.
bool rewind_heap() {
  for (Block* block = blocks + blocks_at_start; block < blocks + block_count; ++block) {
    if (block->live && block->site && (block->how == SINGLE || !is_in_this_program(block->site))) return false;
  }
  if (arena) std::memset(arena + used_at_start, 0, used - used_at_start);
  used = used_at_start;
  block_count = blocks_at_start;
  return true;
}

// Where the compiler cannot watch each access, a stray write still leaves a mark.
void check_guards() {
  for (Block* block = blocks; block < blocks + block_count; ++block) {
    long size = block->size;
    for (long index = -16; index < size + 16; ++index) {
      bool inside = index >= 0 && index < size;
      unsigned char expected = inside ? FREED : GUARD;
      if ((inside && block->live) || block->start[index] == expected) continue;
      block->start[index] = expected;
      if (inside) stray("use-after-free", "write", block, index, "it writes to an array that was freed");
      else stray("out-of-bounds", "write", block, index, "it writes byte %ld of an array of %ld bytes", index, size);
    }
  }
}

// A table that a static variable keeps for good is no leak.
void note_root(const void* address, std::size_t size) {
  if (reinterpret_cast<std::uintptr_t>(address) % sizeof(void*)) return;
  for (std::size_t index = 0; index < size / sizeof(void*) && root_count < MOST_ROOTS; ++index) {
    void* const* word = static_cast<void* const*>(address) + index;
    int known = 0;
    while (known < root_count && roots[known] != word) ++known;
    if (known == root_count) roots[root_count++] = word;
  }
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

void mark_reachable(bool from_globals_too) {
  for (int index = 0; index < block_count; ++index) blocks[index].reached = false;
  for (void* board : boards) {
    if (board) mark(board, their_class.size);
  }
  if (!from_globals_too) return;
  for (int index = 0; index < root_count; ++index) mark(roots[index], sizeof(void*));
  for (Block* block = blocks; block < blocks + block_count; ++block) {
    if (block->live && block->call < 0) mark(block->start, block->size);
  }
}

}  // namespace tetris_check
