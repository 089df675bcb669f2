// Memory, threads and loaded libraries. prefer_large_pages() is defined with these.
#pragma once

#include <span>
#include <thread>

namespace ulmus::os {

double installed_bytes();

// Lets the calling thread run on any of these cores, where it would inherit fewer.
void allow_cores(std::span<const int> cores);

// Of the calling thread alone, and not so far that a busy machine would starve it.
void lower_thread_priority();

// For a thread that has been told to end. It may be called while the calling thread itself ends.
void finish_thread(std::thread& thread);

// Registers what to call before a fork, and in the child. False where there are no forks.
bool on_fork(void (*before)(), void (*in_child)());

// A function of a library that this one has loaded, or null.
void* loaded_function(const char* name);

}  // namespace ulmus::os
