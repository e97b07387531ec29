// usage: locale_probe LOCALE
// Sets the C and C++ locales. For each schema prints the decimal point in force, and a transcript.

#include <clocale>
#include <locale>

#include "tests/probe/cases.hpp"
#include "tests/state/transcript.hpp"

int main(int count, char** words) try {
  using namespace schemacheck;
  if (count != 2) return 2;
  std::locale::global(std::locale(words[1]));  // a named locale is set for C as well
  const char cpp_point = std::use_facet<std::numpunct<char>>(std::locale()).decimal_point();
  probe::for_each_case([&](const std::string& text) {
    fmt::print("{}{} {}\n", std::localeconv()->decimal_point, cpp_point,
               probe::to_hex(state::transcript(text)));
  });
  return 0;
} catch (const std::exception&) {
  return 2;
}
