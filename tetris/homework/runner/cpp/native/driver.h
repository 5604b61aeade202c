// What the driver knows of the student's class: plain functions, which adapter.h supplies.
// It comes before their code. So it includes nothing, and its names are ones that C++ reserves.
#pragma once

namespace __tetris {

typedef decltype(sizeof 0) Size;
struct Fields {
  long long width;
  const void* heights;
  Size height_size;
  char* const* data;
};
struct Result {
  bool present;
  long long value;
};
struct Arguments {
  void *board, *other;
  char piece;
  int first, second;
  Result result;
};
struct Method {
  const char* name;
  bool (*call)(Arguments*);  // without arguments, it only says whether the class has it
};
struct Class {
  Size size;
  bool is_too_large;  // for three fields
  const Method* (*methods)();  // the last has no name
  Fields (*fields)(void* board);
  long long (*height)(void* board, int column);
  void (*set_fields)(void* board, int width, void* heights, char** data);
  void (*set_height)(void* board, int column, int height);
};

}  // namespace __tetris

extern const __tetris::Class __tetris_class;
