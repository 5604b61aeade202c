// Values that the student's code reads and never set.
//
// Merely copying one does no harm, so such a read is only a *doubt*. The player settles it by
// making the call again with a *guess*: another byte in the place of our filling.
#include <cstring>

#include "runtime.h"

namespace tetris_check {

Guess guess;

const int MOST_LOCALS = 256;
static struct Local {
  const unsigned char* start;
  std::size_t size;
  const char* name;
  void* site;
} locals[MOST_LOCALS];  // those of this call that were declared with no value
static int local_count;

void forget_locals() { local_count = 0; }

unsigned char filling_for(void* origin) { return origin && origin == guess.origin ? guess.byte : UNWRITTEN; }

static void declare(const Local& local) {
  int kept = 0;
  for (int index = 0; index < local_count; ++index) {
    const Local& old = locals[index];
    if (old.start >= local.start + local.size || old.start + old.size <= local.start) locals[kept++] = old;
  }
  local_count = kept;
  if (local_count < MOST_LOCALS) locals[local_count++] = local;
}

// A number is unset if all of its bytes are. A range is in doubt if any of it may be.
static bool looks_unset(const unsigned char* start, std::size_t size, std::size_t item) {
  std::size_t unwritten = 0;
  for (std::size_t index = 0; index < size; ++index) unwritten += start[index] == UNWRITTEN;
  return unwritten >= item;
}

void read_local(const unsigned char* address, std::size_t size, std::size_t item) {
  if (!local_count || !looks_unset(address, size, item)) return;
  for (const Local* local = locals; local < locals + local_count; ++local) {
    if (address >= local->start && address < local->start + local->size) {
      doubt(local->site, "it uses `%s` before it has a value", local->name);
    }
  }
}

// A guess fills what the call allocates. What is older gets it here, just before it is read.
static void apply_guess(void* origin, const unsigned char* address, std::size_t size) {
  if (origin == guess.origin) std::memset(const_cast<unsigned char*>(address), guess.byte, size);
}

void read_block(const Block& block, const unsigned char* address, std::size_t size, std::size_t item) {
  bool is_new = block.call == current_call;
  // One byte of an older array may really be our filling: a height of 190 starts with it.
  if (!block.site || (!is_new && item == 1) || !looks_unset(address, size, item)) return;
  if (!is_new) apply_guess(block.site, address, size);
  if (size > item) doubt(block.site, "it uses entries of an array before they have values");
  else doubt(block.site, "it uses index %ld of an array before it has a value", (address - block.start) / long(item));
}

void read_field(const unsigned char* address, std::size_t size) {
  if (!looks_unset(address, size, size)) return;
  apply_guess(FIELDS, address, size);
  doubt(FIELDS, "it uses a field of the board before it has a value");
}

void read_stray(const Block& block, const unsigned char* address, std::size_t size) {
  for (const unsigned char* byte = address; byte < address + size && in_arena(byte); ++byte) {
    bool is_outside = !block.live || byte < block.start || byte >= block.start + block.size;
    if (is_outside && (*byte == GUARD || *byte == FREED)) apply_guess(STRAYS, byte, 1);
  }
}

}  // namespace tetris_check

decltype(nullptr) __tetris_unset(const volatile void* variable, unsigned long size, const char* name) {
  using namespace tetris_check;
  bool theirs = watching;
  Unwatched unwatched;
  unsigned char* start = static_cast<unsigned char*>(const_cast<void*>(variable));
  std::memset(start, filling_for(TETRIS_CALLER), size);
  if (theirs) declare({start, size, name, TETRIS_CALLER});
  return nullptr;
}
