// Comes before each of the student's files.
#include <stdlib.h>

#include <cstdlib>
#include <new>

#include "driver.h"
#include "headers.h"

namespace std {
using ::tetris_check_calloc;
using ::tetris_check_free;
using ::tetris_check_malloc;
using ::tetris_check_realloc;
}  // namespace std
#define malloc tetris_check_malloc
#define calloc tetris_check_calloc
#define realloc tetris_check_realloc
#define free tetris_check_free
#define main TETRIS_THEIR_MAIN  // a name of its own for each file
