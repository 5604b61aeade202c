// The first of the driver's files, and they come first in the program.
namespace tetris_check {

char first_global = 1;  // so all that lies before it in memory is constant

}  // namespace tetris_check
