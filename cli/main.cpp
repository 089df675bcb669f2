#include "program.hpp"
#include "system/process.hpp"

int main(int argc, char** argv) {
  return ulmus::cli::run_program(ulmus::os::program_arguments(argc, argv));
}
