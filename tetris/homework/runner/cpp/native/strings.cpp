// Replaces memcpy, strchr and their kin, whose accesses the hooks would not see.
// As the library's own symbols, they catch std::copy and std::string as well.
#include "runtime.h"

using namespace tetris_check;

const std::size_t UNLIMITED = SIZE_MAX;

static unsigned char read_byte(const void* start, std::size_t index) {
  const unsigned char* address = static_cast<const unsigned char*>(start) + index;
  if (watching) touch(address, 1, 1, false);
  return *address;
}

static void* move_bytes(void* target, const void* source, std::size_t size) {
  touch(source, size, 1, false);
  touch(target, size, 1, true);
  volatile char* to = static_cast<char*>(target);  // or the compiler would call memmove here
  const char* from = static_cast<const char*>(source);
  if (to < from) {
    for (std::size_t index = 0; index < size; ++index) to[index] = from[index];
  } else {
    while (size--) to[size] = from[size];
  }
  return target;
}

static void* set_bytes(void* target, int value, std::size_t size) {
  touch(target, size, 1, true);
  typedef std::uint64_t __attribute__((aligned(1), may_alias)) Word;
  volatile char* to = static_cast<char*>(target);  // or the compiler would call memset here
  for (; size >= sizeof(Word); size -= sizeof(Word), to += sizeof(Word)) {
    *reinterpret_cast<volatile Word*>(to) = static_cast<unsigned char>(value) * 0x0101010101010101u;
  }
  while (size--) to[size] = value;
  return target;
}

static std::size_t length_of(const char* text, std::size_t most = UNLIMITED) {
  std::size_t length = 0;
  while (length < most && read_byte(text, length)) ++length;
  return length;
}

static int compare(const void* left, const void* right, std::size_t most, bool ends_at_nul) {
  for (std::size_t index = 0; index < most; ++index) {
    int ours = read_byte(left, index), theirs = read_byte(right, index);
    if (ours != theirs || (ends_at_nul && !ours)) return ours - theirs;
  }
  return 0;
}

static const char* find_in(const char* text, char wanted) {
  for (;; ++text) {
    char character = read_byte(text, 0);
    if (character == wanted) return text;
    if (!character) return nullptr;
  }
}

static std::size_t span_of(const char* text, const char* characters, bool among) {
  std::size_t length = 0;
  while (read_byte(text, length) && bool(find_in(characters, text[length])) == among) ++length;
  return length;
}

static char* copy_text(char* target, const char* text, std::size_t most) {
  std::size_t length = length_of(text, most);
  move_bytes(target, text, length);
  set_bytes(target + length, 0, 1);
  return target;
}

TETRIS_REPLACE(void*, memmove, void* to, const void* from, std::size_t size) { return move_bytes(to, from, size); }
TETRIS_REPLACE(void*, memcpy, void* to, const void* from, std::size_t size) { return move_bytes(to, from, size); }
TETRIS_REPLACE(void*, memset, void* to, int value, std::size_t size) { return set_bytes(to, value, size); }
// Newer versions of clang++ call them by these names.
TETRIS_REPLACE(void*, __tsan_memmove, void* to, const void* from, std::size_t size) { return move_bytes(to, from, size); }
TETRIS_REPLACE(void*, __tsan_memcpy, void* to, const void* from, std::size_t size) { return move_bytes(to, from, size); }
TETRIS_REPLACE(void*, __tsan_memset, void* to, int value, std::size_t size) { return set_bytes(to, value, size); }

TETRIS_REPLACE(std::size_t, strlen, const char* text) { return length_of(text); }
TETRIS_REPLACE(std::size_t, strnlen, const char* text, std::size_t most) { return length_of(text, most); }
TETRIS_REPLACE(std::size_t, strspn, const char* text, const char* among) { return span_of(text, among, true); }
TETRIS_REPLACE(std::size_t, strcspn, const char* text, const char* stops) { return span_of(text, stops, false); }

TETRIS_REPLACE(char*, strcpy, char* to, const char* from) { return copy_text(to, from, UNLIMITED); }
TETRIS_REPLACE(char*, strncpy, char* to, const char* from, std::size_t size) {
  std::size_t length = length_of(from, size);
  move_bytes(to, from, length);
  set_bytes(to + length, 0, size - length);
  return to;
}
TETRIS_REPLACE(char*, strncat, char* to, const char* from, std::size_t most) {
  copy_text(to + length_of(to), from, most);
  return to;
}
TETRIS_REPLACE(char*, strcat, char* to, const char* from) { return our_strncat(to, from, UNLIMITED); }

TETRIS_REPLACE(int, memcmp, const void* a, const void* b, std::size_t size) { return compare(a, b, size, false); }
TETRIS_REPLACE(int, strcmp, const char* a, const char* b) { return compare(a, b, UNLIMITED, true); }
TETRIS_REPLACE(int, strncmp, const char* a, const char* b, std::size_t most) { return compare(a, b, most, true); }

TETRIS_REPLACE(const char*, memchr, const char* bytes, int wanted, std::size_t size) {
  for (std::size_t index = 0; index < size; ++index) {
    if (read_byte(bytes, index) == static_cast<unsigned char>(wanted)) return bytes + index;
  }
  return nullptr;
}
TETRIS_REPLACE(const char*, strchr, const char* text, int wanted) { return find_in(text, wanted); }
TETRIS_REPLACE(const char*, strrchr, const char* text, int wanted) {
  for (std::size_t index = length_of(text) + 1; index--;) {
    if (text[index] == static_cast<char>(wanted)) return text + index;
  }
  return nullptr;
}
TETRIS_REPLACE(const char*, strpbrk, const char* text, const char* wanted) {
  text += span_of(text, wanted, false);
  return *text ? text : nullptr;
}
TETRIS_REPLACE(const char*, strstr, const char* text, const char* wanted) {
  for (std::size_t length = length_of(wanted); compare(text, wanted, length, true); ++text) {
    if (!*text) return nullptr;
  }
  return text;
}
