// The host of the driver when it is a process. wasm/host.cpp is the other.
//
// It plays in a fork of itself. A game that changes a global, or that crashes, is the fork's last,
// so that it spoils no other game.
#include <dlfcn.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <cstdio>
#include <cstring>
#include <exception>
#include <initializer_list>
#include <new>
#include <system_error>

#include "runtime.h"

extern "C" char __executable_start, __etext;  // the linker defines these

namespace tetris_check {

const int COMMANDS = 3, REPLIES = 4;
static pid_t player;  // the fork that plays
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

void write_replies(const char* bytes, std::size_t length) {
  std::fflush(stdout);  // the student's own prints, before the player can end this process
  for (std::size_t done = 0; done < length;) {
    iovec rest = {const_cast<char*>(bytes) + done, length - done};
    long written = writev(REPLIES, &rest, 1);  // `write` may be a global of the student's
    if (written < 0) _exit(1);
    done += written;
  }
}

void* reserve(std::size_t size) {
  // At the same address in every run, since a stray read may take a pointer for a number.
  static std::uintptr_t wanted = UINTPTR_MAX >> 28 & ~std::uintptr_t(0xffffff);
  void* start = mmap(reinterpret_cast<void*>(wanted), size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  wanted += (size | 0xffffff) + 1 + (1 << 24);
  if (start == MAP_FAILED) blame_machine("a limit on memory stops the driver");
  return start;
}

unsigned long as_in_the_file(void* address) {
#ifdef __APPLE__
  if (address > FIELDS && address > STRAYS) return reinterpret_cast<unsigned long>(address) - _dyld_get_image_vmaddr_slide(0);
#endif
  return reinterpret_cast<unsigned long>(address);
}

void* as_loaded(unsigned long site) {
#ifdef __APPLE__
  if (site > TETRIS_FIELDS && site > TETRIS_STRAYS) site += _dyld_get_image_vmaddr_slide(0);
#endif
  return reinterpret_cast<void*>(site);
}

bool is_in_this_program(void* address) {
#ifdef __linux__
  return address >= &__executable_start && address < &__etext;  // asking dladdr is far slower
#else
  Dl_info theirs, ours;
  return !dladdr(address, &theirs) || !dladdr(&inbox, &ours) || theirs.dli_fbase == ours.dli_fbase;
#endif
}

void require_mapped(const void*, std::size_t, bool) {}  // the processor sees to that

void leave_if_forked() {
  if (getpid() != player) _exit(0);
}

void give_up() { _exit(0); }

static void on_signal(int number, siginfo_t* about, void*) {
  long depth = stack_base - static_cast<char*>(about->si_addr);
  bool bad_address = number == SIGSEGV || number == SIGBUS;
  if (number == SIGALRM) stop(LATE);
  if (number == SIGABRT) stop(ABORTS);
  if (number == SIGFPE) stop(DIVIDES_BY_ZERO);
  if (number == SIGXFSZ) stop(FILLS_A_FILE);
  if (bad_address && depth > 1 << 19 && depth < 1 << 26) stop(FILLS_THE_STACK);
  if (bad_address && about->si_code == SEGV_MAPERR && std::uintptr_t(about->si_addr) < 1 << 16) stop(FOLLOWS_NULL);
  stop(GETS_A_SIGNAL, strsignal(number));
}

static void on_exception() {
  watching = false;
  try {
    if (std::current_exception()) throw;
    stop(TERMINATES);
  } catch (const std::bad_array_new_length&) {
    stop(ASKS_FOR_NEGATIVE_SIZE);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::resource_unavailable_try_again) {
      blame_machine("a limit on processes or memory keeps a thread from starting");
    }
    stop(THROWS, error.what());
  } catch (const std::exception& error) {
    stop(THROWS, error.what());
  } catch (...) {
    stop(THROWS);
  }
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
  say_started();
}

static void play() {
  struct sigaction action;
  sigaction(SIGSEGV, nullptr, &action);
  sigaction(SIGALRM, &action, nullptr);
  player = getpid();
  begin_playing();
  do {
    obey_line(inbox->line);
    if (!read_line()) break;
    inbox->waiting = !can_go_on_to(inbox->line);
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
  say_methods();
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
