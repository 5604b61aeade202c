// Tells the player what memory holds, as lines of JSON. protocol.py describes them.
#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <initializer_list>

#include "runtime.h"

namespace tetris_check {

const int MOST_FRAMES = 24, MOST_MISTAKES = 24, MOST_PASSED = 128;
const std::size_t MOST_COLUMNS = TETRIS_MOST_COLUMNS, MOST_CELLS = TETRIS_MOST_CELLS;
static char buffer[1 << 16];
static std::size_t length;

static std::size_t recorded_bytes;  // of this call

static void flush() {
  recorded_bytes += length;
  write_replies(buffer, length);
  length = 0;
}

static void put(char character) {
  if (length == sizeof buffer) flush();
  buffer[length++] = character;
}

void say(const char* format, ...) {
  if (length > sizeof buffer - 1024) flush();
  va_list arguments;
  va_start(arguments, format);
  length += std::vsnprintf(buffer + length, sizeof buffer - length, format, arguments);
  va_end(arguments);
}

void send() {
  put('\n');
  flush();
}

static void say_text(const void* text, std::size_t size) {
  put('"');
  for (std::size_t index = 0; index < size; ++index) {
    unsigned char c = static_cast<const unsigned char*>(text)[index];
    if (c >= 0x80) {  // in UTF-8, since a large array is mostly our filling
      put(0xc0 | c >> 6);
      put(0x80 | (c & 0x3f));
    } else if (c < ' ' || c == '"' || c == '\\') {
      for (char sign : {'\\', 'u', '0', '0', char('0' + c / 16), "0123456789abcdef"[c % 16]}) put(sign);
    } else {
      put(c);
    }
  }
  put('"');
}

// Any other number is rubbish, which may differ from run to run.
static void say_number(long long number) {
  if (number > -100000 && number < 100000) say("%lld", number);
  else say("null");
}

struct Stack {
  void* frames[MOST_FRAMES];
  int count;
  void take() { count = TETRIS_TAKE_STACK(frames, MOST_FRAMES); }
  void say_it(int first = 0) const {
    put('[');
    for (int index = first; index < count; ++index) say("%s%lu", index > first ? "," : "", as_in_the_file(frames[index]));
    put(']');
  }
};

static Block* say_array(const void* pointer, std::size_t item_size, bool with_cells) {
  Block* block = block_at(pointer);
  if (!pointer) {
    say("null");
  } else if (!block) {
    say("[0,0,0,\"\",\"wild\",null]");
  } else {
    std::size_t size = block->size / item_size;
    say("[%ld,%zu,%zu,", first_identity + (block - blocks), size, size);
    say_text(pointer, with_cells && block->live ? std::min(size, MOST_CELLS) : 0);
    say(",\"%s\",%lu]", block->live ? "live" : "freed", as_in_the_file(block->site));
  }
  return block && block->live ? block : nullptr;
}

static unsigned char board_number;  // of the board that is being said, from 1

static std::size_t say_field(const void* pointer, std::size_t item_size, bool with_cells, std::size_t& bytes) {
  Block* block = say_array(pointer, item_size, with_cells);
  if (!block) return 0;
  if (!block->attached || block->counted_for != board_number) bytes += block->size;
  block->counted_for = board_number;
  block->was_field = block->attached = true;
  return std::min(block->size / item_size, MOST_COLUMNS);
}

static void say_board(void* board) {
  Fields seen = their_class.fields(board);
  std::size_t bytes = their_class.size;
  put('[');
  say_number(seen.width);
  put(',');
  std::size_t heights = say_field(seen.heights, seen.height_size, false, bytes);
  put(',');
  std::size_t slots = say_field(seen.data, sizeof(char*), false, bytes);
  // Between calls, what lies beyond the width is no part of the board.
  if (seen.width >= 0 && !ticks_left) {
    if (heights > std::size_t(seen.width)) heights = seen.width;
    if (slots > std::size_t(seen.width)) slots = seen.width;
  }
  say(",{");
  for (std::size_t c = 0, listed = 0; c < heights; ++c) {
    long long height = their_class.height(board, c);
    if (!height) continue;
    say("%s\"%zu\":", listed++ ? "," : "", c);
    Block* column = c < slots && seen.data[c] ? block_at(seen.data[c]) : nullptr;
    if (column && column->size == std::size_t(height)) say("%lld", height);  // huge, but no rubbish
    else say_number(height);
  }
  say("},{");
  for (std::size_t c = 0, listed = 0; c < slots; ++c) {
    if (!seen.data[c]) continue;
    say("%s\"%zu\":", listed++ ? "," : "", c);
    say_field(seen.data[c], 1, true, bytes);
  }
  say("},%zu]", bytes);
}

static void say_boards() {
  for (int index = 0; index < block_count; ++index) blocks[index].attached = false;
  say("\"boards\":{");
  for (int index = 0, listed = 0; index < board_count; ++index) {
    if (!boards[index]) continue;
    say("%s\"%d\":", listed++ ? "," : "", index);
    board_number = index + 1;
    say_board(boards[index]);
  }
  put('}');
}

// Containers use plain `new`, and they and the library's streams look after their own memory.
static bool is_their_array(const Block& block) {
  if (!block.live || block.call < 0 || block.reported) return false;
  return block.was_field || (block.how != SINGLE && is_in_this_program(block.site));
}

void say_outcome(Result result) {
  long recording = ticks_left;
  ticks_left = 0;
  say("{\"result\":");
  if (result.present) say("%lld,", result.value);
  else say("null,");
  say("\"steps\":%ld,\"path\":%u,", steps, path);
  say_boards();
  ticks_left = recording;
  say(",\"leaks\":[");
  int listed = 0;
  // An array that a board had must be freed. Any other may be a table that a global keeps.
  for (int pass = 0; pass < (HOOKED ? 2 : 1); ++pass) {
    bool marked = false;
    for (Block* block = blocks; block < blocks + block_count; ++block) {
      if (!is_their_array(*block) || block->attached || block->was_field == bool(pass)) continue;
      if (!marked) mark_reachable(pass);
      marked = true;
      if (block->reached) continue;
      block->reported = true;
      if (listed++ >= int(MOST_COLUMNS)) continue;
      say("%s[", listed > 1 ? "," : "");
      say_array(block->start, 1, true);
      say(",%d,\"\"]", block->call);
    }
  }
  say("]}");
  send();
}

// What type an array has is not known here, so it is read in each way that its size allows.
static void say_unattached(const Block& block) {
  put('[');
  say_array(block.start, 1, true);
  for (bool as_numbers : {true, false}) {
    std::size_t item = as_numbers ? sizeof(int) : sizeof(char*);
    if (block.size % item || block.size / item > MOST_COLUMNS) {
      say(",null");
      continue;
    }
    say(",[");
    for (std::size_t index = 0; index < block.size / item; ++index) {
      if (index) put(',');
      if (as_numbers) say_number(reinterpret_cast<int*>(block.start)[index]);
      else say_array(reinterpret_cast<char**>(block.start)[index], 1, false);
    }
    put(']');
  }
  say(",\"\"]");
}

static void say_memory() {
  say_boards();
  say(",\"unattached\":[");
  int listed = 0;
  for (Block* block = blocks; block < blocks + block_count; ++block) {
    if (!is_their_array(*block) || block->attached) continue;
    if (listed++) put(',');
    say_unattached(*block);
  }
  put(']');
}

static void* passed[MOST_PASSED];  // the steps since the last moment, each once
static int passed_count;

static void count_moment() {
  passed_count = 0;
  if (recorded_bytes > TETRIS_MOST_RECORDED_BYTES) ticks_left = 1;
  if (--ticks_left == 0) {
    say("{\"truncated\":true}");
    send();
  }
}

static void say_moment(const Stack& stack, bool with_memory) {
  say("{\"at\":");
  stack.say_it();
  if (with_memory) {
    put(',');
    say_memory();
  }
  put('}');
  send();
  count_moment();
}

static Stack writer;  // a hook comes before its store, so the result is read at the next one

void settle() {
  if (writer.count && ticks_left) say_moment(writer, true);
  writer.count = 0;
}

void record(Tick tick) {
  if (!ticks_left || muted) return;
  Stack stack;
  stack.take();
  if (tick == ABOUT_TO_WRITE) writer = stack;
  else say_moment(stack, tick == CHANGED);
}

// A recording shows the entries beyond the width too, which the last call's reply left out.
void record_start() {
  if (!ticks_left) return;
  passed_count = recorded_bytes = 0;
  say("{\"start\":true,\"at\":[],");
  say_memory();
  put('}');
  send();
}

// No hook sees the copy that the compiler supplies, so its work shows only here.
void record_end() {
  if (ticks_left) say_moment(Stack{}, true);
}

// A loop's own counter is a local, which makes no moment. The steps show where a loop is left.
void record_step(void* address) {
  if (muted) return;
  Unwatched unwatched;
  settle();
  bool is_known = std::find(passed, passed + passed_count, address) < passed + passed_count;
  if (is_known || passed_count == MOST_PASSED || !ticks_left) return;
  passed[passed_count++] = address;
  Stack stack;
  stack.take();
  say("{\"passes\":");
  stack.say_it(std::find(stack.frames, stack.frames + stack.count, address) - stack.frames);
  say("}\n");  // it goes out with the next reply
}

static void report(const char* kind, const char* cause, const char* format, va_list arguments) {
  char detail[300];
  std::vsnprintf(detail, sizeof detail, format, arguments);
  Stack stack;
  stack.take();
  say("{\"mistake\":\"%s\",\"cause\":\"%s\",\"detail\":", kind, cause);
  say_text(detail, std::strlen(detail));
  say(",\"at\":");
  stack.say_it();
}

void mistake(const char* kind, const char* cause, const char* format, ...) {
  watching = false;
  if (length) send();  // a signal came in the middle of a line, which the player skips
  settle();
  va_list arguments;
  va_start(arguments, format);
  report(kind, cause, format, arguments);
  va_end(arguments);
  put('}');
  send();
}

// A loop makes the same mistake many times. The judge is told of the first, and a recording of all.
static struct Told {
  const char *kind, *access;
  const void* origin;
} told[MOST_MISTAKES];
static int told_count;

void forget_mistakes() { told_count = 0; }

static bool is_news(const char* kind, const char* access, const void* origin) {
  if (muted || told_count == MOST_MISTAKES) return false;
  for (const Told* old = told; old < told + told_count; ++old) {
    if (old->origin == origin && !std::strcmp(old->kind, kind) && !std::strcmp(old->access, access)) return false;
  }
  told[told_count++] = {kind, access, origin};
  return true;
}

void doubt(void* origin, const char* format, ...) {
  if (!is_news("uninitialised", "unset value", origin)) return;
  va_list arguments;
  va_start(arguments, format);
  report("uninitialised", "unset value", format, arguments);
  va_end(arguments);
  say(",\"origin\":%lu}", as_in_the_file(origin));
  send();
}

// A mistake that the call survives.
void stray(const char* kind, const char* access, const Block* block, long offset, const char* format, ...) {
  bool is_repeat = !is_news(kind, access, nullptr);
  if (is_repeat && (muted || !ticks_left)) return;
  va_list arguments;
  va_start(arguments, format);
  report(kind, access, format, arguments);
  va_end(arguments);
  if (block) {
    say(",\"array\":%ld,\"offset\":%ld", first_identity + (block - blocks), offset);
    say(",\"origin\":%lu", as_in_the_file(block->site));
  }
  if (is_repeat) say(",\"repeat\":true");
  put('}');
  send();
  if (is_repeat) count_moment();
}

void blame_machine(const char* what) {
  length = 0;
  say("{\"machine\":");
  say_text(what, std::strlen(what));
  put('}');
  send();
  give_up();
}

}  // namespace tetris_check
