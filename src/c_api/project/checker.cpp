#include <memory>
#include <string>
#include <utility>

#include "c_api/boundary.hpp"
#include "c_api/project/handles.hpp"

using namespace schemacheck;
using namespace schemacheck::c_api;

namespace {

template <typename Change>
schemacheck_status change_checker(Change change, const auto*... required) noexcept {
  const auto body = [&] {
    change();
    return SCHEMACHECK_OK;
  };
  return guard(body, required...);
}

}  // namespace

schemacheck_status schemacheck_checker_new(schemacheck_checker** checker) {
  return produce(checker, [] { return new schemacheck_checker; });
}

void schemacheck_checker_free(schemacheck_checker* checker) { delete checker; }

schemacheck_status schemacheck_checker_set(schemacheck_checker* checker, const char* key,
                                           const char* value) {
  const auto change = [&] {
    auto settings = checker->options.settings;  // a key left with no value would clear `select`
    settings[key].emplace_back(value);
    checker->options.settings = std::move(settings);
  };
  return change_checker(change, checker, key, value);
}

schemacheck_status schemacheck_checker_set_config(schemacheck_checker* checker, const char* path) {
  const auto change = [&] {
    checker->options.config = path;
    checker->options.isolated = checker->options.config.empty();
  };
  return change_checker(change, checker, path);
}

schemacheck_status schemacheck_checker_add_path(schemacheck_checker* checker, const char* path) {
  return change_checker([&] { checker->files.paths.emplace_back(path); }, checker, path);
}

schemacheck_status schemacheck_checker_add_text(schemacheck_checker* checker, const char* path,
                                                const char* text, size_t size) {
  const auto change = [&] { checker->files.texts.insert_or_assign(path, std::string(text, size)); };
  return change_checker(change, checker, path, text);
}

schemacheck_status schemacheck_checker_check(const schemacheck_checker* checker,
                                             schemacheck_report** report) {
  const auto make = [&] {
    auto made = std::make_unique<schemacheck_report>();
    made->value = Checker(checker->options).check(checker->files);
    for (FileOperator& found : made->value.operators) {
      made->schemas.push_back({std::move(found.schema)});
    }
    return made.release();
  };
  return produce(report, make, checker);
}
