// GNU's library has this header, which includes all of its others. Clang's has not.
#include "/native/headers.h"

#include <bitset>
#include <chrono>
#include <functional>
#include <numeric>
#include <queue>
#include <random>
#include <stack>
#include <unordered_map>
#include <unordered_set>
