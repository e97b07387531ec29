// Stands in for libFuzzer with any compiler: runs the target once on each file that is named.

#include <cstddef>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size);

int main(int count, char** arguments) {
  for (int i = 1; i < count; ++i) {
    std::fprintf(stderr, "Running: %s\n", arguments[i]);
    std::ifstream file(arguments[i], std::ios::binary);
    if (!file) {
      std::perror(arguments[i]);
      return 2;
    }
    const std::vector<char> input(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(input.data(), input.size());
  }
  return 0;
}
