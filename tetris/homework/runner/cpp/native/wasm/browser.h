// What the driver has only in a browser.
#pragma once
#include <cstddef>

#define TETRIS_IMPORT(name) __attribute__((import_module("browser"), import_name(#name)))
#define TETRIS_EXPORT(name) extern "C" __attribute__((export_name(#name)))

namespace browser {

// tetris/site/page/workers/driver.js defines these two.
TETRIS_IMPORT(reply) void reply(const char* bytes, std::size_t length);
TETRIS_IMPORT(lookAtClock) void look_at_clock();  // it does not return if the time is up

// stack.cpp
void* caller();  // the call by which the driver was entered
int take_stack(void** frames, int most);
extern bool has_trapped;

}  // namespace browser
