// WebAssembly cannot read its own stack of calls, so we keep a copy.
// call_sites.py puts calls of the three exported functions into the linked program.
#include "../runtime.h"

namespace browser {

const int MOST_DEPTH = 100000;  // a browser's own stack is nearly always full long before
const int ROOM_TO_TELL = 100;  // of an overflow
const unsigned CALLS_BETWEEN_LOOKS = 1 << 14;  // at the clock
static void* places[MOST_DEPTH + ROOM_TO_TELL];  // of each function that is running, the outermost first
static int depth;
bool has_trapped;

TETRIS_EXPORT(begin_function) void begin_function(void* place) { places[depth] = place; }

TETRIS_EXPORT(before_call) void before_call(void* place) {
  static unsigned calls;
  places[depth++] = place;
  places[depth] = nullptr;
  if (depth == MOST_DEPTH) tetris_check::stop(tetris_check::FILLS_THE_STACK);
  if (++calls % CALLS_BETWEEN_LOOKS == 0) look_at_clock();
}

TETRIS_EXPORT(after_call) void after_call() { --depth; }

void* caller() { return depth ? places[depth - 1] : nullptr; }

// After a trap, the innermost function is not in a call. Its last known place must do.
int take_stack(void** frames, int most) {
  int count = 0;
  for (int level = has_trapped ? depth : depth - 1; level >= 0 && count < most; --level) {
    if (places[level]) frames[count++] = places[level];
  }
  return count;
}

}  // namespace browser
