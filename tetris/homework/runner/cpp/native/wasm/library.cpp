// What the browser's C and C++ libraries lack, or do in a way that the driver would not see.
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <typeinfo>

#include "../runtime.h"

using namespace tetris_check;

// The C library's own names for these. If one were missing, its whole allocator would replace ours.
TETRIS_REPLACE(void*, __libc_malloc, std::size_t size) { return allocate(size, MALLOC, TETRIS_CALLER); }
TETRIS_REPLACE(void*, __libc_calloc, std::size_t count, std::size_t size) {
  return std::memset(allocate(count * size, MALLOC, TETRIS_CALLER), 0, count * size);
}
TETRIS_REPLACE(void, __libc_free, void* pointer) { release(pointer, MALLOC); }

TETRIS_REPLACE(void, abort) { stop(ABORTS); }
TETRIS_REPLACE(int, system, const char* command) {
  if (!is_in_a_test_program) blame_machine("it calls system(), and a browser has no commands to run");
  if (!command) return 0;  // this asks whether there is a shell
  std::fprintf(stderr, "system(\"%s\") is skipped: a browser has no commands to run\n", command);
  return -1;  // Linux too goes on after a "pause" or a "cls"
}

// This notes a `thread_local` object's destructor. The one thread never ends, so none is due.
extern "C" int __cxa_thread_atexit(void (*)(void*), void*, void*) noexcept { return 0; }

// The C++ library was built without exceptions. Where it would throw, it calls this with a sentence.
void std::__libcpp_verbose_abort(const char* format, ...) noexcept {
  watching = false;
  static char sentence[300];  // such as: out_of_range was thrown ... with message "stoi"
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(sentence, sizeof sentence, format, arguments);
  if (std::strstr(sentence, "bad_array_new_length")) stop(ASKS_FOR_NEGATIVE_SIZE);
  if (std::strstr(sentence, "thread constructor")) blame_machine("it starts a thread, and in a browser it cannot");
  char* message = std::strchr(sentence, '"');
  stop(THROWS, message ? std::strtok(message, "\"") : nullptr);
}

// How that library's type_info goes on. It is the one way to ask whether a `catch` would match.
struct CatchableType : std::type_info {
  virtual void unused() const;
  virtual void also_unused() const;
  virtual bool can_catch(const std::type_info* thrown, void*& object) const;
};

// The compiler leaves out every `catch`, so a `throw` is the end.
extern "C" {
void* __cxa_allocate_exception(std::size_t size) noexcept { return reserve(size); }
void __cxa_free_exception(void*) noexcept {}
void __cxa_throw(void* object, std::type_info* thrown, void* (*)(void*)) {
  watching = false;
  bool is_standard = static_cast<const CatchableType&>(typeid(std::exception)).can_catch(thrown, object);
  stop(THROWS, is_standard ? static_cast<std::exception*>(object)->what() : nullptr);
}
void __cxa_rethrow() { stop(TERMINATES); }
void* __cxa_begin_catch(void* object) noexcept { return object; }
void* __cxa_get_exception_ptr(void* object) noexcept { return object; }
void __cxa_end_catch() {}
}
