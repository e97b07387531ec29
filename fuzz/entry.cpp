// libFuzzer's entry points. The build compiles this once for each target, and names its function
// in FUZZ_CHECK and its way of mutating in FUZZ_MUTATE.

#include <cstddef>
#include <cstdint>
#include <string>

#include "fuzz/checks/checks.hpp"
#include "fuzz/support/mutator.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  schemacheck::fuzz::FUZZ_CHECK({data, size});
  return 0;
}

#ifdef FUZZ_MUTATE

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  schemacheck::fuzz::Mutator mutator(seed, [](std::string_view text) {
    constexpr std::size_t room_to_grow = 48;
    std::string bytes(text);
    bytes.resize(text.size() + room_to_grow);
    bytes.resize(LLVMFuzzerMutate(bytes.data(), text.size(), bytes.size()));
    return bytes;
  });
  return mutator.FUZZ_MUTATE({data, size}).copy(data, max_size);
}

#endif
