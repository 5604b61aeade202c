// Plays each game in a fork of itself, and reports what it sees. process.py has the protocol.
#include "driver.h"

#include <execinfo.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>

// In the course, the driver defines Tetris::print. These stand in unless the student has.
extern "C" __attribute__((weak)) void _ZNK6Tetris5printEv(const void*) {}
extern "C" __attribute__((weak)) void _ZN6Tetris5printEv(void*) {}

namespace tetris_check {

const int BOARDS = 3, MOST_COLUMNS = 64, MOST_CELLS = 400;
static void* boards[BOARDS];
static int replies = -1;
static pid_t player;
static bool faulted;
static char reply[1 << 18];
static std::size_t length;

static void say(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (length < sizeof reply) {
    length += std::vsnprintf(reply + length, sizeof reply - length, format, arguments);
  }
  va_end(arguments);
}

static void say_text(const void* text, std::size_t size) {
  say("\"");
  for (std::size_t index = 0; index < size && length + 8 < sizeof reply; ++index) {
    unsigned char c = static_cast<const unsigned char*>(text)[index];
    if (c < ' ' || c > '~' || c == '"' || c == '\\') say("\\u%04x", c);
    else reply[length++] = c;
  }
  say("\"");
}

static void send() {
  if (getpid() != player) _exit(0);  // the submission forked
  say("\n");
  if (length > sizeof reply || write(replies, reply, length) < 0) _exit(1);
  length = 0;
}

void fault(const char* kind, const char* format, ...) {
  if (faulted) return;  // what follows a call's first fault is only its consequence
  faulted = true;
  char detail[300];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(detail, sizeof detail, format, arguments);
  va_end(arguments);
  length = 0;
  say("{\"fault\":\"%s\",\"detail\":", kind);
  say_text(detail, std::strlen(detail));
  say(",\"where\":[");
  void* frames[32];
  for (int index = 0, count = backtrace(frames, 32); index < count; ++index) {
    say("%s%lu", index ? "," : "", frames[index]);
  }
  say("]}");
  send();
}

void give_up() { _exit(0); }

static void on_signal(int number) {
  if (number == SIGPROF) fault("hang", "it is still running after %g seconds", CPU_SECONDS);
  else if (number == SIGALRM) fault("hang", "it is still waiting after %d seconds", WAIT_SECONDS);
  else if (number == SIGABRT) fault("crash", "it aborts, as a failed assert does");
  else if (number == SIGXFSZ) fault("crash", "it writes more to a file than is allowed");
  else fault("crash", "it is stopped by a signal (%s)", strsignal(number));
  give_up();
}

static void watch() {
  static char spare_stack[1 << 17];  // endless recursion leaves none of the usual one
  stack_t stack = {};
  stack.ss_sp = spare_stack;
  stack.ss_size = sizeof spare_stack;
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK;
  const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPROF, SIGALRM, SIGXFSZ};
  for (int number : signals) sigaction(number, &action, nullptr);
  std::atexit([] {
    fault("crash", "it ends the program with exit()");
    give_up();
  });
  std::set_terminate([] {
    try {
      if (std::current_exception()) throw;
    } catch (const std::exception& error) {
      fault("crash", "it throws an exception: %s", error.what());
    } catch (...) {
    }
    fault("crash", "it throws an exception");
    give_up();
  });
}

// One array, as [state, id, size, where, cells].
static const Block* say_array(const void* pointer, std::size_t item_size, bool with_cells) {
  Block* block = block_at(pointer);
  if (!pointer) {
    say("null");
  } else if (!block || !block->live) {
    say("[\"%s\",0,0,[],\"\"]", block ? "freed" : "wild");
  } else {
    block->was_field = true;
    say("[\"live\",%d,%zu,[%lu],", int(block - blocks), block->size / item_size, block->site);
    say_text(pointer, !with_cells ? 0 : block->size < MOST_CELLS ? block->size : MOST_CELLS);
    say("]");
    return block;
  }
  return nullptr;
}

static long long readable(const Block* outer, std::size_t item_size, long long width) {
  long long count = outer ? outer->size / item_size : 0;
  count = count < width ? count : width;
  return count < MOST_COLUMNS ? count : MOST_COLUMNS;
}

static void say_board(void* board) {
  Fields seen = fields(board);
  say("{\"width\":%lld,\"outer\":[", seen.width);
  const Block* heights = say_array(seen.heights, seen.height_size, false);
  say(",");
  const Block* data = say_array(seen.data, sizeof(char*), false);
  say("],\"heights\":[");
  for (int c = 0; c < readable(heights, seen.height_size, seen.width); ++c) {
    say("%s%lld", c ? "," : "", height(board, c));
  }
  say("],\"columns\":[");
  for (int c = 0; c < readable(data, sizeof(char*), seen.width); ++c) {
    if (c) say(",");
    say_array(seen.data[c], 1, true);
  }
  say("]}");
}

static void say_state(Result result) {
  if (result.present) say("{\"result\":%lld", result.value);
  else say("{\"result\":null");
  say(",\"fields_freed\":%d,\"boards\":[", fields_freed);
  for (int index = 0; index < BOARDS; ++index) {
    if (index) say(",");
    if (boards[index]) say_board(boards[index]);
    else say("null");
  }
  say("],\"lost\":[");
  mark_reachable(boards, BOARDS);
  int listed = 0;
  for (Block* block = blocks; block < blocks + block_count; ++block) {
    if (!block->live || block->reached || block->reported || block->call < 0) continue;
    // Containers use plain `new`, and look after their own memory.
    if (!block->was_field && (block->how == SINGLE || held_by_a_global(*block))) continue;
    block->reported = true;
    if (listed++ < MOST_COLUMNS) {
      say("%s[%d,%d,[%lu]]", listed > 1 ? "," : "", int(block - blocks), block->call, block->site);
    }
  }
  say("]}");
  send();
}

static void play(char* game) {
  player = getpid();
  watch();
  char method[32], piece;
  int index, first, second, read;
  while (std::sscanf(game, "%31s %d %c %d %d;%n", method, &index, &piece, &first, &second, &read) == 5) {
    game += read;
    ++current_call;
    faulted = false;
    fields_freed = 0;
    itimerval budget = {{0, 0}, {0, int(CPU_SECONDS * 1e6)}};
    setitimer(ITIMER_PROF, &budget, nullptr);
    alarm(WAIT_SECONDS);
    if (!boards[index]) boards[index] = std::memset(std::malloc(board_size), UNWRITTEN, board_size);
    Result result = perform(method, boards[index], boards[first % BOARDS], piece, first, second);
    // As at the end of a scope, the destructor runs after destroy() too.
    if (!std::strcmp(method, "destroy")) perform("destructor", boards[index], nullptr, 0, 0, 0);
    if (!std::strncmp(method, "destr", 5)) boards[index] = nullptr;
    budget = {};
    setitimer(ITIMER_PROF, &budget, nullptr);
    check_guards();
    say_state(result);
  }
  _exit(0);
}

}  // namespace tetris_check

int main(int, char** arguments) {
  using namespace tetris_check;
  FILE* games = fdopen(std::atoi(arguments[1]), "r");
  replies = std::atoi(arguments[2]);
  player = getpid();
  void* frame;
  backtrace(&frame, 1);  // its first use loads a library, which a signal handler must not
  say("{\"methods\":\"%s\"}", methods());
  send();
  static char game[1 << 14];
  while (std::fgets(game, sizeof game, games)) {
    pid_t child = fork();
    if (child == 0) play(game);
    int status = 0;
    waitpid(child, &status, 0);
    say("{\"end\":%d}", WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
    send();
  }
  _exit(0);
}
