// Memory, threads and loaded libraries. prefer_large_pages() is defined with these.
#pragma once

namespace ulmus::os {

double installed_bytes();

int n_cores();

// How many threads the calling thread may use. It is OpenMP's count, which OMP_NUM_THREADS,
// threadpoolctl and most builds of a BLAS go by. Windows has OpenBLAS's count in its place, as
// MinGW's OpenMP corrupts memory when a thread ends.
int thread_limit();
// Returns what to pass to restore the earlier limit.
int set_thread_limit(int threads);
// Whether the program has called from a parallel region of its own.
bool is_in_parallel_region();

// OMP_PROC_BIND ties the first thread to one core, and a new thread would inherit that.
void allow_all_cores();

// Of the calling thread alone, and not so far that a busy machine would starve it.
void lower_thread_priority();

// Whether a thread may, as it ends, wait for others to end. On Windows it then holds the loader's
// lock, which they need; and any that are still ending when the process does can hang it.
bool can_join_while_ending();

// Registers what a forked child calls, as it inherits no threads. False where there are no forks.
bool on_fork(void (*in_child)());

// A function of a library that this one has loaded, or null.
void* loaded_function(const char* name);

}  // namespace ulmus::os
