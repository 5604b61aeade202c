// Calls the `main` of a test program, which prelude.h has renamed, in whichever form it has.
__attribute__((weak)) int __TETRIS_THEIR_MAIN();
__attribute__((weak)) int __TETRIS_THEIR_MAIN(int, char**);
__attribute__((weak)) int __TETRIS_THEIR_MAIN(int, const char**);

int __tetris_test_program(int count, char** words) {
  int (*plain)() = __TETRIS_THEIR_MAIN;
  int (*usual)(int, char**) = __TETRIS_THEIR_MAIN;
  if (plain) plain();
  else if (usual) usual(count, words);
  else __TETRIS_THEIR_MAIN(count, const_cast<const char**>(words));
  return 0;  // once renamed, a `main` with no `return` gives rubbish
}
