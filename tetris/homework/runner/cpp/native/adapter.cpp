// The student's class, behind the functions of driver.h. It is compiled as one unit with
// prelude.h and their main source file, and without access control.

namespace tetris_check {

// `(call, Returned())` gives the call's number, or nothing if the call returns anything else.
struct Returned {
  Result result;
};
template <class Theirs>
auto operator,(const Theirs& value, Returned) -> decltype(void(static_cast<long long>(value)), Returned()) {
  return {{true, static_cast<long long>(value)}};
}

// Each method gets a caller that exists only if the class declares it, and one for when it
// does not. UNDEFINED lists those that the linker found declared but never written.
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
struct Arguments {
  void *board, *other;
  char piece;
  int first, second;
  Result result;
};

#define TETRIS_BOARD (*static_cast<Theirs*>(a->board))
#define TETRIS_OTHER (*static_cast<Theirs*>(a->other))
#define TETRIS_METHOD(name, expression) \
  template <class Theirs, typename Unless<listed(UNDEFINED, #name) && sizeof(Theirs)>::type = true> \
  auto call_##name(Arguments* a, int)->decltype(void(expression), true) { \
    if (a) a->result = ((expression), Returned()).result; \
    return true; \
  } \
  template <class Theirs> \
  bool call_##name(Arguments*, long) { \
    return false; \
  }
#define TETRIS_METHODS(EACH) \
  EACH(Tetris, void(::new (a->board) Theirs(a->first))) \
  EACH(copy, void(::new (a->board) Theirs(TETRIS_OTHER))) \
  EACH(assign, void(TETRIS_BOARD = TETRIS_OTHER)) \
  EACH(destructor, TETRIS_BOARD.~Theirs()) \
  EACH(add_piece, TETRIS_BOARD.add_piece(a->piece, a->first, a->second)) \
  EACH(remove_full_rows, TETRIS_BOARD.remove_full_rows()) \
  EACH(add_left_column, TETRIS_BOARD.add_left_column()) \
  EACH(add_right_column, TETRIS_BOARD.add_right_column()) \
  EACH(remove_left_column, TETRIS_BOARD.remove_left_column()) \
  EACH(remove_right_column, TETRIS_BOARD.remove_right_column()) \
  EACH(get_width, TETRIS_BOARD.get_width()) \
  EACH(get_max_height, TETRIS_BOARD.get_max_height()) \
  EACH(count_squares, TETRIS_BOARD.count_squares()) \
  EACH(clear, TETRIS_BOARD.clear()) \
  EACH(destroy, TETRIS_BOARD.destroy())

TETRIS_METHODS(TETRIS_METHOD)

const std::size_t board_size = sizeof(::Tetris);

const char* methods() {
  static char names[400];
#define TETRIS_NAME(name, expression) \
  if (call_##name<::Tetris>(nullptr, 0)) __builtin_strcat(names, #name " ");
  TETRIS_METHODS(TETRIS_NAME)
  return names;
}

Result perform(const char* method, void* board, void* other, char piece, int first, int second) {
  Arguments arguments = {board, other, piece, first, second, {false, 0}};
#define TETRIS_DISPATCH(name, expression) \
  if (!__builtin_strcmp(method, #name)) call_##name<::Tetris>(&arguments, 0);
  TETRIS_METHODS(TETRIS_DISPATCH)
  return arguments.result;
}

Fields fields(void* board) {
  ::Tetris& t = *static_cast<::Tetris*>(board);
  static_assert(sizeof(t.data[0][0]) == 1, "the member `data` must be a char**");
  return {static_cast<long long>(t.width), t.heights, sizeof(t.heights[0]), t.data};
}

long long height(void* board, int column) {
  return static_cast<int>(static_cast<::Tetris*>(board)->heights[column]);
}

template <class Field, class Value>
void put(const Field& field, Value value) {
  const_cast<Field&>(field) = (Field)value;
}

void set_fields(void* board, int width, void* heights, char** data) {
  ::Tetris& t = *static_cast<::Tetris*>(board);
  put(t.width, width);
  put(t.heights, heights);
  put(t.data, data);
}

void set_height(void* board, int column, int height) {
  put(static_cast<::Tetris*>(board)->heights[column], height);
}

}  // namespace tetris_check
