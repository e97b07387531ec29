#include "registration/python/evaluator/recorder.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "registration/python/evaluator/words.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

std::string key_of(Location where) { return fmt::format("{}:{} ", where.file, where.span.begin); }

std::string_view name_part(const MappedText& text) {
  return std::string_view(text.text()).substr(0, text.text().find('('));
}

bool has_namespace(const MappedText& text, const LibraryNamespace& library) {
  return library.kind != LibraryNamespace::Kind::Unknown || contains(name_part(text), "::");
}

std::string key_of(const MappedText& text, const LibraryNamespace& library) {
  return fmt::format("{} {} ", contains(name_part(text), "::") ? "" : library.name, text.text());
}

}  // namespace

Location Recorder::statement(Location part) const {
  std::optional<Location> innermost;
  const std::vector<Location>& sites = interpreter_.calls.sites();
  for (auto site = sites.rbegin(); site != sites.rend(); ++site) {
    if (site->file != interpreter_.root.file()) continue;
    if (encloses(*site, part)) return *site;
    if (!innermost) innermost = *site;
  }
  return innermost.value_or(part);
}

torch::ReleaseGuard Recorder::release_guard(Location place) {
  if (interpreter_.is_silent()) return {};
  torch::ReleaseGuard guard = release_guards_.at(place);
  for (const Location site : interpreter_.calls.sites()) guard &= release_guards_.at(site);
  return guard;
}

std::optional<Location> Recorder::catcher() {
  for (const Location site : interpreter_.calls.sites()) {
    const std::vector<Syntax> path =
        interpreter_.heap.modules.module(site.file).tree().path_to(site.span.begin);
    if (const std::optional<Span> code = catchers_.around(path)) return Location{site.file, *code};
  }
  return std::nullopt;
}

void Recorder::note_if_caught(std::initializer_list<Location> places) {
  const std::optional<Location> code = interpreter_.is_silent() ? std::nullopt : catcher();
  if (!code) return;
  recorded.sure.caught.push_back(*code);
  recorded.sure.caught.insert(recorded.sure.caught.end(), places);
}

Branches Recorder::branches(Branch lifetime) const {
  const std::vector<Paths::Open>& open = interpreter_.paths.state.open;
  // Code under a guard may not run, so it clashes with nothing outside that guard. All other code
  // of one epoch runs together.
  auto first = std::ranges::find_if(open, [&](const Paths::Open& one) {
    return interpreter_.paths.question_of(one.condition).is_guard;
  });
  Branches all;
  if (first == open.end()) {
    all.push_back(epoch);
    first = open.begin();
  }
  for (; first != open.end(); ++first) all.push_back(first->branch);
  if (lifetime != Branch{}) all.push_back(lifetime);
  return recorded_branches(all);
}

Facts* Recorder::place_for(std::string key, bool is_whole) {
  ++attempts_;
  if (interpreter_.is_silent()) return nullptr;
  const bool is_open = !is_whole && speculated;
  if (keys_.contains(key)) return nullptr;
  // An incomplete fact may be dropped later, so it must not keep a complete copy from being
  // recorded.
  if (is_open) key += fmt::format(" {}", speculated->second);
  if (!keys_.insert(std::move(key)).second) return nullptr;
  return is_open ? &recorded.open[*speculated] : &recorded.sure;
}

void Recorder::add(Definition definition, const LibraryObject* library) {
  const Location start = definition.schema.locate(Span{0, 1});
  definition.statement = statement(start);
  note_if_caught({definition.statement, definition.schema.location()});
  Facts* const facts = place_for("def " + key_of(start) + key_of(definition.statement) +
                                     key_of(definition.schema, definition.library),
                                 has_namespace(definition.schema, definition.library));
  if (facts == nullptr) return;
  definition.guard = release_guard(definition.statement);
  if (definition.definer == Definer::CustomOp) {
    // A second `custom_op` of one name destroys the library of the first.
    const auto [earlier, is_new] =
        custom_ops_.try_emplace(std::string(name_part(definition.schema)));
    const Branches now = branches({});
    const auto [here, there] = std::ranges::mismatch(now, earlier->second);
    if (!is_new && (here == now.end() || there == earlier->second.end())) note_destruction();
    earlier->second = branches({});
  }
  definition.branches = branches(library != nullptr ? library->lifetime : Branch{});
  facts->definitions.push_back(std::move(definition));
  if (library == nullptr || !library->is_dropped) return;
  for (Library& made : recorded.sure.libraries) {
    if (made.library.where == library->space.where) made.dies_with_function = true;
  }
}

void Recorder::add(Binding binding) {
  binding.statement = statement(binding.op.written.location());
  if (binding.function_where.file != binding.statement.file)
    binding.function_where = binding.statement;
  binding.branches = branches({});
  binding.language = support::Language::Python;
  binding.is_conditional = !interpreter_.paths.state.open.empty();
  binding.is_guarded = interpreter_.paths.is_under(&Question::is_guard);
  const std::string key =
      fmt::format("bind {} {} {}{}{}", static_cast<int>(binding.role), binding.key.name,
                  key_of(binding.statement), key_of(binding.op.written, binding.op.library),
                  binding.functions.empty() ? "" : key_of(binding.functions.front()->where));
  const bool is_whole = has_namespace(binding.op.written, binding.op.library) &&

                        (!binding.functions.empty() || binding.role > Binding::Role::Backward);

  Facts* const facts = place_for(key, is_whole && binding.key.kind != DispatchKey::Kind::Unknown);
  if (facts == nullptr) return;
  binding.guard = release_guard(binding.statement);
  note_if_caught({binding.statement, binding.key.where});
  facts->bindings.push_back(std::move(binding));
}

void Recorder::add(Skipped skipped) {
  const std::string key =
      "skip " + key_of(skipped.where) + skipped.library.name + ' ' + skipped.name_pattern;
  if (Facts* facts = place_for(key, false)) facts->skipped.push_back(std::move(skipped));
}

void Recorder::add(Refusal refusal) {
  const Location where{refusal.finding.file, refusal.finding.diagnostic.span};
  refusal.statement = statement(where);
  const std::string key = "refuse " + key_of(where) + refusal.finding.diagnostic.message +
                          (refusal.lost ? refusal.lost->written.text() : "");
  // A caller may test the release before it calls the function.
  Facts* const facts = place_for(key, refusal.kind != Refusal::Kind::Api);
  note_if_caught({where});
  if (facts == nullptr) return;
  facts->refusals.push_back(std::move(refusal));
}

void Recorder::add(const LibraryObject& library) {
  const std::string key = "library " + key_of(statement()) + library.space.name;
  const bool is_whole = library.space.kind != LibraryNamespace::Kind::Unknown;
  if (Facts* facts = place_for(key, is_whole)) {
    // One that lives for a block or a call frees its namespace afterwards.
    const bool is_passing = library.kind == Library::Kind::Def && library.lifetime != Branch{};
    facts->libraries.push_back({.kind = is_passing ? Library::Kind::Fragment : library.kind,
                                .library = library.space,
                                .branches = branches({}),
                                .language = support::Language::Python});
  }
}

void Recorder::keep(std::shared_ptr<const Function> function) {
  recorded.sure.own_functions.push_back(std::move(function));
}

}  // namespace schemacheck::registration::python::evaluator
