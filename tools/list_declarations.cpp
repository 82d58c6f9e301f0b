// list_declarations PREPROCESSED OUTPUT
// The build runs it, to list what the toolkit's headers declare.
#include <cstdio>
#include <exception>

#include "base/files.h"
#include "toolchain/declarations.h"

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const std::string preprocessed = cairn::read_file(argv[1]);
  cairn::write_file(argv[2], format_declarations(cairn::toolchain::find_declarations(preprocessed)));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "list_declarations: %s\n", error.what());
  return 1;
}
