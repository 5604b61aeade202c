// For code that leans on its author's compiler to include these.
#include <algorithm>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <new>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#ifdef __wasm__  // on Linux, those bring these with them
#include <sys/types.h>

#include <array>
#include <cctype>
#include <cerrno>
#include <clocale>
#include <ctime>
#include <functional>
#include <memory>
#include <tuple>
#endif
