#include "syntax/cpp/macro.hpp"

#include <algorithm>

namespace schemacheck::syntax::cpp {
namespace {

constexpr std::size_t most_macro_parameters = 256;
constexpr int most_rival_macros = 16;

}  // namespace

Macro read_macro(Tokens line) {
  Macro macro;
  macro.is_function_like = line.size() > 2 && line[1].is("(") && !line[1].follows_space;
  const std::size_t body_start = macro.is_function_like ? after_group(line, 1) : 1;
  macro.body = line.subspan(body_start);
  if (!macro.is_function_like) return macro;
  for (const Tokens parameter : split_at_commas(line.subspan(2, body_start - 3), Angles::Ignore)) {
    if (parameter.empty()) continue;
    macro.is_variadic = parameter.back().is("...");
    macro.parameters.push_back(parameter[0].is("...") ? "__VA_ARGS__" : parameter[0].text);
  }
  macro.is_undefined = macro.parameters.size() > most_macro_parameters;
  return macro;
}

void Meaning::add_rival(const Meaning& rival) {
  if (rival.macro == nullptr || rival.macro->is_undefined) return;
  is_uncertain = is_uncertain || rival.is_uncertain ||
                 (macro != nullptr && !std::ranges::equal(macro->body, rival.macro->body, {},
                                                          &Token::text, &Token::text));
  if (macro == nullptr || rival.macro->body.size() > macro->body.size()) macro = rival.macro;
}

Meaning Macros::find(std::string_view name, std::uint32_t offset, ArmId arm,
                     const Arms& arms) const {
  const std::vector<Macro>* found = by_name.find(name);
  if (found == nullptr) return {};
  const std::vector<Macro>& all = *found;
  auto macro = std::ranges::lower_bound(all, offset, {}, &Macro::offset);
  Meaning meaning;
  for (int tried = 0; macro != all.begin() && tried < most_rival_macros; ++tried) {
    --macro;
    if (arms.excludes(arm, macro->arm)) continue;
    const bool is_sure = arms.implies(arm, macro->arm);
    if (is_sure && meaning.macro == nullptr) return {&*macro, macro->is_default};
    meaning.add_rival({&*macro, macro->is_default});
    if (is_sure) break;
  }
  return meaning;
}

}  // namespace schemacheck::syntax::cpp
