#pragma once

#include <functional>
#include <span>
#include <vector>

#include <schemacheck/report.hpp>

#include "report/stream.hpp"
#include "workspace/source.hpp"

namespace schemacheck {

class BasicReport::Renderer {
 public:
  settings::Settings settings{};
  /// Prints the report. It keeps the run alive, and may point into `settings`.
  std::function<void(const report::Stream& out, const report::Stream& err)> write{};
  /// For a front end that asks for `render_only`, and makes these values only if they are read.
  std::function<std::span<const workspace::File>()> files{};
  std::function<std::vector<FileOperator>()> operators{};
  bool has_markdown = false;
  /// The job could not begin. The command then prints only why, and no empty document.
  bool has_given_up = false;

  /// Records a thrown error. It is printed without colour, since the settings may not have been
  /// read.
  void give_up() {
    has_given_up = true;
    settings.color = settings::Color::Never;
  }
};

}  // namespace schemacheck
