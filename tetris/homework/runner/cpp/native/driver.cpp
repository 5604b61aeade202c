// Plays in a fork of itself. A game that changes a global, or that crashes, is the fork's last,
// so that it spoils no other game.
// protocol.py describes the commands.
#include <execinfo.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <initializer_list>
#include <new>
#include <system_error>

#include "runtime.h"

// In the course, the test program defines Tetris::print. These stand in unless the student has.
extern "C" __attribute__((weak)) void _ZNK6Tetris5printEv(const void*) {}
extern "C" __attribute__((weak)) void _ZN6Tetris5printEv(void*) {}

namespace tetris_check {

void* boards[MOST_BOARDS];
int board_count, current_call = -1;
bool watching, muted;
long ticks_left, first_identity;
char* stack_base;

const int COMMANDS = 3;
// Shared with each fork, which reads the line that starts the next game and leaves it here.
static struct Inbox {
  bool waiting;
  char line[1 << 24];
}* inbox;

static bool read_line() {
  std::size_t length = 0;
  while (!length || inbox->line[length - 1] != '\n') {
    iovec room = {inbox->line + length, sizeof inbox->line - 1 - length};
    long count = readv(COMMANDS, &room, 1);  // `read` may be a global of the student's
    if (count <= 0) return false;
    length += count;
  }
  inbox->line[length - 1] = 0;
  return true;
}

static void on_signal(int number, siginfo_t* about, void*) {
  long depth = stack_base - static_cast<char*>(about->si_addr);
  bool bad_address = number == SIGSEGV || number == SIGBUS;
  if (number == SIGALRM) mistake("hang", "limit", "");
  else if (number == SIGABRT) mistake("crash", "abort", "it aborts, as a failed assert does");
  else if (number == SIGFPE) mistake("crash", "zero", "it divides by zero");
  else if (number == SIGXFSZ) mistake("crash", "file", "it writes more to a file than is allowed");
  else if (bad_address && depth > 1 << 19 && depth < 1 << 26) {
    mistake("crash", "stack", "the stack overflows: endless recursion, or a huge local array");
  } else if (bad_address && about->si_code == SEGV_MAPERR && std::uintptr_t(about->si_addr) < 1 << 16) {
    mistake("crash", "null", "it goes through a null pointer");
  } else {
    mistake("crash", "signal", "it is stopped by a signal (%s)", strsignal(number));
  }
  give_up();
}

static void on_exception() {
  watching = false;
  try {
    if (std::current_exception()) throw;
    mistake("crash", "exception", "it calls std::terminate");
  } catch (const std::bad_array_new_length&) {
    mistake("crash", "size", "it asks for an array of negative size");
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::resource_unavailable_try_again) {
      blame_machine("a limit on processes or memory keeps a thread from starting");
    }
    mistake("crash", "exception", "it throws an exception: %s", error.what());
  } catch (const std::exception& error) {
    mistake("crash", "exception", "it throws an exception: %s", error.what());
  } catch (...) {
    mistake("crash", "exception", "it throws an exception");
  }
  give_up();
}

// Before the student's own globals are made, so that the player knows whose failure it is.
__attribute__((constructor(101))) static void start() {
  static char spare_stack[1 << 17];  // endless recursion leaves none of the usual one
  stack_t stack = {};
  stack.ss_sp = spare_stack;
  stack.ss_size = sizeof spare_stack;
  sigaltstack(&stack, nullptr);
  stack_base = static_cast<char*>(__builtin_frame_address(0));
  void* frame;
  backtrace(&frame, 1);  // its first use loads a library, which a signal handler must not
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_ONSTACK | SA_SIGINFO;
  for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM, SIGXFSZ}) {
    sigaction(number, &action, nullptr);
  }
  std::set_terminate(on_exception);
  say("{\"started\":true}");
  send();
}

static void* fresh_board(int index) {
  if (index >= board_count) board_count = index + 1;
  static void* storage[MOST_BOARDS];
  if (!storage[index]) storage[index] = reserve(their_class.size);
  return boards[index] = std::memset(storage[index], UNWRITTEN, their_class.size);
}

// A local that marks.py could not mark then holds our filling too, and not what the machine left.
__attribute__((noinline)) static void fill_stack() {
  volatile std::uint64_t words[512];
  for (auto& word : words) word = UNWRITTEN * 0x0101010101010101u;
}

static Result watched(const char* name, void* board, void* other, char piece, int first, int second) {
  const Method* method = their_class.methods();
  while (std::strcmp(method->name, name)) ++method;
  Arguments arguments = {board, other, piece, first, second, {false, 0}};
  static pid_t player = getpid();
  steps = path = 0;
  forget_locals();
  fill_stack();
  watching = true;
  method->call(&arguments);
  watching = false;
  if (getpid() != player) _exit(0);  // the submission forked
  settle();
  return arguments.result;
}

static void call(const char* method, char* rest) {
  int index = std::strtol(rest, &rest, 10);
  char piece = rest[1];
  int first = std::strtol(rest + 2, &rest, 10), second = std::strtol(rest, &rest, 10);
  if (!boards[index]) fresh_board(index);
  record_start();
  Result result = watched(method, boards[index], boards[first % MOST_BOARDS], piece, first, second);
  // As at the end of a scope, the destructor runs after destroy() too.
  if (!std::strcmp(method, "destroy")) watched("destructor", boards[index], nullptr, 0, 0, 0);
  record_end();
  if (!std::strncmp(method, "destr", 5)) boards[index] = nullptr;
  if (!HOOKED) check_guards();
  say_outcome(result);
}

static int hex_digit(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

static void put(char* rest) {
  int index = std::strtol(rest, &rest, 10);
  bool construct = std::strtol(rest, &rest, 10);
  int width = std::strtol(rest, &rest, 10);
  void* board = fresh_board(index);
  muted = true;
  if (construct) watched("Tetris", board, nullptr, 0, width, 0);  // for any other members
  muted = false;
  char** data = static_cast<char**>(allocate(width * sizeof(char*), ANYHOW, nullptr));
  void* heights = allocate(width * their_class.fields(board).height_size, ANYHOW, nullptr);
  their_class.set_fields(board, width, heights, data);
  for (int c = 0; c < width; ++c) {
    their_class.set_height(board, c, std::strtol(rest, &rest, 10));
    std::size_t size = std::strcspn(++rest, " ") / 2;
    data[c] = size ? static_cast<char*>(allocate(size, ANYHOW, nullptr)) : nullptr;
    for (std::size_t row = 0; row < size; ++row, rest += 2) {
      data[c][row] = hex_digit(rest[0]) * 16 + hex_digit(rest[1]);
    }
  }
  say_outcome({false, 0});
}

static void obey(const char* command, char* rest) {
  if (!std::strcmp(command, "game")) {
    first_identity = std::atol(rest);
    std::memset(boards, 0, sizeof boards);
    current_call = -1;
    ticks_left = most_steps = 0;
    guess = {};
  } else if (!std::strcmp(command, "record")) {
    ticks_left = std::atol(rest);
  } else if (!std::strcmp(command, "steps")) {
    most_steps = std::atol(rest);
  } else if (!std::strcmp(command, "guess")) {
    guess.origin = as_loaded(std::strtoul(rest, &rest, 10));
    guess.byte = std::atoi(rest);
  } else {
    ++current_call;
    forget_mistakes();
    if (!std::strcmp(command, "put")) put(rest);
    else call(command, rest);
  }
}

static void play() {
  struct sigaction action;
  sigaction(SIGSEGV, nullptr, &action);
  sigaction(SIGALRM, &action, nullptr);
  std::atexit([] {
    mistake("crash", "exit", "it ends the program with exit()");
    give_up();
  });
  note_start();
  do {
    for (char *command = inbox->line, *end; (end = std::strchr(command, ';')); command = end + 1) {
      *end = 0;
      char* rest = std::strchr(command, ' ');
      *rest++ = 0;
      obey(command, rest);
    }
    if (!read_line()) break;
    bool is_new_game = !std::strncmp(inbox->line, "game ", 5);
    inbox->waiting = is_new_game && (is_spoilt || !rewind_heap());
  } while (!inbox->waiting);
  _exit(0);
}

}  // namespace tetris_check

int main() {
  using namespace tetris_check;
  stack_base = static_cast<char*>(__builtin_frame_address(0));
  void* shared = mmap(nullptr, sizeof(Inbox), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
  if (shared == MAP_FAILED) blame_machine("a limit on memory stops the driver");
  inbox = static_cast<Inbox*>(shared);
  struct sigaction ignore = {};
  ignore.sa_handler = SIG_IGN;
  sigaction(SIGALRM, &ignore, nullptr);  // it is meant for the fork
  say("{\"methods\":\"");
  for (const Method* method = their_class.methods(); method->name; ++method) {
    if (method->call(nullptr)) say("%s ", method->name);
  }
  say("\"}");
  send();
  while (inbox->waiting || read_line()) {
    inbox->waiting = false;
    pid_t child = fork();
    if (child == 0) play();
    if (child < 0) blame_machine("a limit on processes keeps the driver from starting a game");
    int status = 0;
    waitpid(child, &status, 0);
    if (inbox->waiting) continue;
    // The fork may have died in the middle of a line.
    say("\n{\"end\":%d}", WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
    send();
  }
  _exit(0);
}
