// The student's class, behind the functions of driver.h.
//
// These are templates, and come before the student's code, where no macro of theirs can reach
// them. adapter.cpp comes after it, and applies them. All is compiled without access control.
#include "driver.h"

namespace __tetris {
struct Place {
  void* address;
};
}  // namespace __tetris

// As in <new>, which would bring other names with it.
inline void* operator new(__tetris::Size, __tetris::Place place) { return place.address; }

namespace __tetris {

// `(call, Returned())` gives the call's number, or nothing if the call returns anything else.
struct Returned {
  Result result;
};
template <class Theirs>
auto operator,(const Theirs& value, Returned) -> decltype(void(static_cast<long long>(value)), Returned()) {
  return {{true, static_cast<long long>(value)}};
}

// Each method gets a caller that exists only if the class declares it, and one for when it does
// not. __TETRIS_UNWRITTEN lists those that the linker found declared but never written.
constexpr bool starts(const char* list, const char* name) {
  return *name ? *list == *name && starts(list + 1, name + 1) : *list == ' ';
}
constexpr bool listed(const char* list, const char* name) {
  return *list && ((*list == ' ' && starts(list + 1, name)) || listed(list + 1, name));
}
template <bool>
struct Unless {};
template <>
struct Unless<false> {
  typedef bool type;
};

#define __TETRIS_BOARD (*static_cast<Theirs*>(a->board))
#define __TETRIS_OTHER (*static_cast<Theirs*>(a->other))
#define __TETRIS_CALLER(name, expression) \
  template <class Theirs, typename Unless<listed(__TETRIS_UNWRITTEN, #name) && sizeof(Theirs)>::type = true> \
  auto call_##name(Arguments* a, int)->decltype(void(expression), true) { \
    if (a) a->result = ((expression), Returned()).result; \
    return true; \
  } \
  template <class Theirs> \
  bool call_##name(Arguments*, long) { \
    return false; \
  }
#define __TETRIS_METHODS(EACH) \
  EACH(Tetris, void(::new (Place{a->board}) Theirs(a->first))) \
  EACH(copy, void(::new (Place{a->board}) Theirs(__TETRIS_OTHER))) \
  EACH(assign, void(__TETRIS_BOARD = __TETRIS_OTHER)) \
  EACH(destructor, __TETRIS_BOARD.~Theirs()) \
  EACH(add_piece, __TETRIS_BOARD.add_piece(a->piece, a->first, a->second)) \
  EACH(remove_full_rows, __TETRIS_BOARD.remove_full_rows()) \
  EACH(add_left_column, __TETRIS_BOARD.add_left_column()) \
  EACH(add_right_column, __TETRIS_BOARD.add_right_column()) \
  EACH(remove_left_column, __TETRIS_BOARD.remove_left_column()) \
  EACH(remove_right_column, __TETRIS_BOARD.remove_right_column()) \
  EACH(get_width, __TETRIS_BOARD.get_width()) \
  EACH(get_max_height, __TETRIS_BOARD.get_max_height()) \
  EACH(count_squares, __TETRIS_BOARD.count_squares()) \
  EACH(clear, __TETRIS_BOARD.clear()) \
  EACH(destroy, __TETRIS_BOARD.destroy())

__TETRIS_METHODS(__TETRIS_CALLER)

template <class Theirs>
const Method* methods() {
#define __TETRIS_ENTRY(name, expression) \
  {#name, [](Arguments* a) { return call_##name<Theirs>(a, 0); }},
  static const Method all[] = {__TETRIS_METHODS(__TETRIS_ENTRY){nullptr, nullptr}};
  return all;
}

template <class Theirs>
Fields fields(void* board) {
  Theirs& t = *static_cast<Theirs*>(board);
  static_assert(sizeof(t.data[0][0]) == 1, "the member `data` must be a char**");
  return {static_cast<long long>(t.width), t.heights, sizeof(t.heights[0]), t.data};
}

template <class Theirs>
long long height(void* board, int column) {
  return static_cast<int>(static_cast<Theirs*>(board)->heights[column]);
}

template <class Field, class Value>
void put(const Field& field, Value value) {
  const_cast<Field&>(field) = (Field)value;
}

template <class Theirs>
void set_fields(void* board, int width, void* heights, char** data) {
  Theirs& t = *static_cast<Theirs*>(board);
  __tetris::put(t.width, width);
  __tetris::put(t.heights, heights);
  __tetris::put(t.data, data);
}

template <class Theirs>
void set_height(void* board, int column, int height) {
  __tetris::put(static_cast<Theirs*>(board)->heights[column], height);
}

// Only a plain layout has no hidden pointer, such as `virtual` adds. No field takes over 8 bytes.
template <class Theirs>
constexpr bool is_too_large() {
  return __is_standard_layout(Theirs) && alignof(Theirs) <= 8 && sizeof(Theirs) > 3 * 8;
}

template <class Theirs>
constexpr Class __adapted() {
  return {sizeof(Theirs), is_too_large<Theirs>(), methods<Theirs>, fields<Theirs>, height<Theirs>, set_fields<Theirs>, set_height<Theirs>};
}

}  // namespace __tetris
