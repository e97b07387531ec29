#include "fuzz/checks/findings.hpp"

#include <algorithm>
#include <string>

#include "fuzz/support/require.hpp"
#include "support/utf8.hpp"

namespace schemacheck::fuzz {
namespace {

/// Counts afresh what the locator keeps checkpoints for.
void require_position(workspace::Position position, std::uint32_t offset,
                      const workspace::Source& source) {
  const std::string_view before = source.text().substr(0, offset);
  require(position.line == std::ranges::count(before, '\n') + 1, "a line is counted right");
  std::uint32_t column = 1;
  for (std::size_t at = before.rfind('\n') + 1; at < before.size(); ++column) {
    at += support::decode_utf8(before.substr(at)).length;
  }
  require(position.column == column, "a column counts code points");

  constexpr std::uint32_t enough_to_tell_the_encoding = 8;
  if (position.offset < enough_to_tell_the_encoding) return;
  const workspace::Source stored{std::string(source.bytes().substr(0, position.offset))};
  require(stored.text().size() == offset, "an offset in the file is at the same character");
}

}  // namespace

void require_findings(std::span<const support::Finding> findings,
                      std::span<const workspace::File> files) {
  for (const support::Finding& finding : findings) {
    require_diagnostic(finding.diagnostic, files[finding.file].source.text());
    for (const support::Related& related : finding.related) {
      require_span(related.span, files[related.file].source.text(), related.message);
    }
  }
  // Counting takes a pass over the file, so a sample keeps this linear.
  report::Places places(files);
  for (std::size_t i = findings.size(); i > 0; i /= 4) {
    const support::Finding& finding = findings[i - 1];
    const report::Place place = places.locate(finding.file, finding.diagnostic.span);
    require_position(place.begin, finding.diagnostic.span.begin, files[finding.file].source);
    require_position(place.end, finding.diagnostic.span.end, files[finding.file].source);
  }
}

void require_output(const report::TextOptions& options,
                    const std::function<void(report::Output&)>& write) {
  report::Output output;
  write(output);
  if (options.format == report::Format::Json || options.format == report::Format::Sarif) {
    require_json(output.text());
  } else {
    require_printable(output.text(), options.color ? "\n\x1B" : "\n");
  }
}

}  // namespace schemacheck::fuzz
