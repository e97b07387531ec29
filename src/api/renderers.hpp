#pragma once

#include <optional>
#include <utility>

#include <schemacheck/report.hpp>

#include "checker/job.hpp"
#include "diff/comparison.hpp"
#include "report/render.hpp"

namespace schemacheck {

/// Keeps a run, and all that it points into, for as long as its report lives.
class BasicReport::Renderer {
 public:
  explicit Renderer(settings::Settings chosen) : settings(std::move(chosen)) {}
  virtual ~Renderer() = default;
  virtual void write(report::Output& output, const report::TextOptions& options) const = 0;

  const settings::Settings settings;
};

namespace api {

struct CheckRenderer final : BasicReport::Renderer {
  using Renderer::Renderer;
  void write(report::Output& output, const report::TextOptions& options) const override;

  std::optional<checker::Job> job;
  checker::Outcome outcome;
};

struct DiffRenderer final : BasicReport::Renderer {
  using Renderer::Renderer;
  void write(report::Output& output, const report::TextOptions& options) const override;

  diff::Result result;
};

}  // namespace api
}  // namespace schemacheck
