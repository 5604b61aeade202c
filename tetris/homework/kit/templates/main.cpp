// The test program. `./a.out 3` stops after stage 3; with no number it runs them all, and must
// then print exactly sample_output.txt.
#include <cstdlib>
#include <iostream>
#include <string>

#include "tetris.h"

void your_own_tests() {
}

@@stages
int main(int count, char** words) {
  void (*stages[])() = {@@names};
  int last = count > 1 ? std::atoi(words[1]) : @@count;
  for (int n = 0; n < last && n < @@count; ++n) stages[n]();
  your_own_tests();
}

// Provided. It reads only the three fields, so it shows them as they really are.
void Tetris::print() const {
  int tallest = 0;
  for (int c = 0; c < width; ++c) {
    if (heights[c] > tallest) tallest = heights[c];
  }
  std::cout << "\n";
  for (int row = tallest - 1; row >= 0; --row) {
    for (int c = 0; c < width; ++c) std::cout << (row < heights[c] ? data[c][row] : ' ');
    std::cout << "\n";
  }
  std::cout << std::string(width, '-') << "\n";
  int unit = 1;
  while (unit * 10 <= tallest) unit *= 10;
  for (; unit > 0; unit /= 10) {
    for (int c = 0; c < width; ++c) {
      std::cout << (heights[c] >= unit || unit == 1 ? char('0' + heights[c] / unit % 10) : ' ');
    }
    std::cout << "\n";
  }
  std::cout << std::endl;
}
