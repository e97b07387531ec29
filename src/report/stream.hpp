#pragma once

#include <string_view>

#include "report/output.hpp"
#include "settings/settings.hpp"

namespace schemacheck::report {

/// Where text goes, and whether it is coloured.
struct Stream {
  Output& output;
  settings::TextOptions options{};
  Output* job_summary = nullptr;  // takes all the findings again, as Markdown
};

/// With the format of the settings, and the colours and the width that suit `output`.
Stream stream_to(Output& output, const settings::Settings& settings);

/// Appends to the summary of the GitHub job that runs the command, if one does.
void append_to_job_summary(std::string_view markdown);

/// `schemacheck: error: ...`, at once.
void write_failure(const Stream& stream, std::string_view message);

}  // namespace schemacheck::report
