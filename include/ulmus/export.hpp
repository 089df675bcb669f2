#pragma once

// The library hides every symbol that lacks this mark.
#define ULMUS_API __attribute__((visibility("default")))
