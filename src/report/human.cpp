#include "report/human.hpp"

#include <vector>

#include "display/excerpts.hpp"
#include "report/annotations.hpp"

namespace schemacheck::report {

void write_human(Output& output, Places& places, const support::Finding& finding,
                 const TextOptions& options) {
  const Diagnostic& diagnostic = finding.diagnostic;
  std::vector<display::Spot> spots;
  const auto add = [&](support::FileId file, Span span, std::string_view message) {
    const Place place = places.locate(file, span);
    const LineColumn start{place.begin.line, place.begin.column};
    spots.push_back({places.text(file), span, start, place.path, message});
  };
  add(finding.file, diagnostic.span, {});
  const std::vector<support::Related> others = other_places(finding);
  for (const support::Related& other : others) add(other.file, other.span, other.message);

  const std::optional<Fix>& fix = diagnostic.fix;
  const Span edited = fix && !fix->edits.empty() ? fix->edits.front().span : diagnostic.span;
  output.write(
      display::excerpts(diagnostic, spots, places.locate(finding.file, edited).begin.line,
                        fix && fix->safe ? "`--fix` writes" : "`--fix --unsafe-fixes` writes",
                        options.color, options.line_width));
  output.write("\n");
}

}  // namespace schemacheck::report
