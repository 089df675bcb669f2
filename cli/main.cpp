#include "program.hpp"

int main(int argc, char** argv) { return ulmus::cli::run_program(argc, argv); }
