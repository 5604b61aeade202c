// Comes before each of the student's files. Every name here is one that C++ reserves.
#define main __TETRIS_THEIR_MAIN  // a name of its own for each file

#if defined(__clang__) && __clang_major__ < 16  // an older Clang looks at an array's items by itself
#define __remove_all_extents(type) type
#endif
// source/portability.py writes this in the place of the `= {0}` of an array whose size is a variable.
#define __TETRIS_ZEROED(name) \
  , *__tetris_##name = (__is_trivial(__remove_all_extents(decltype(name))) && __builtin_memset(name, 0, sizeof name), nullptr)

// instrument.py writes these into our copy of the source.
#ifdef __TETRIS_UNMARKED
#define __TETRIS_UNSET(name)
#define __TETRIS_UNSET_IF_PLAIN(name)
#define __TETRIS_UNSET_IN_FOR(name)
#define __TETRIS_NO_RETURN(...)
#define __TETRIS_ITEM(items, index, size) items[index]
#else
decltype(nullptr) __tetris_unset(const volatile void*, unsigned long, const char*);
void __tetris_no_return();
void* __tetris_rubbish();
void __tetris_past_the_end(const void*, long, long);

#define __TETRIS_UNSET(name) __tetris_unset(&name, sizeof name, #name);
#define __TETRIS_UNSET_IF_PLAIN(name) \
  if (__is_trivial(decltype(name))) __tetris_unset(__builtin_addressof(name), sizeof name, #name);
#define __TETRIS_UNSET_IN_FOR(name) , *__tetris_##name = __tetris_unset(&name, sizeof name, #name)
#define __TETRIS_NO_RETURN(...) __tetris_no_return(); __VA_ARGS__

// Stands in for the reference or pointer that a function did not return.
struct __tetris_Rubbish {
  template <class __Any>
  operator __Any&() const { return *static_cast<__Any*>(__tetris_rubbish()); }
};

// A browser has Clang's library. There, our copy of <array> has this in the place of `items[index]`.
#define __TETRIS_ITEM(items, index, size) \
  *(index < size ? void() : __tetris_past_the_end(items + index, index, size), items + index)

// GNU's library has a place for a check of each index. We use it for std::array.
#if __has_include(<debug/assertions.h>)
#include <bits/c++config.h>
#include <debug/assertions.h>
namespace std {
template <class, size_t>
struct array;
}
template <class __Item, std::size_t __size>
constexpr int __tetris_index(const std::array<__Item, __size>* __array, std::size_t __n) {
  return __n < __size ? 0 : (__tetris_past_the_end((const __Item*)__array + __n, __n, __size), 0);
}
constexpr int __tetris_index(const void*, std::size_t) { return 0; }
#undef __glibcxx_requires_subscript
#define __glibcxx_requires_subscript(n) __tetris_index(this, n)
#endif
#endif
