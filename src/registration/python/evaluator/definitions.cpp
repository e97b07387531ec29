#include "registration/python/evaluator/definitions.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "registration/python/evaluator/hint_faults.hpp"
#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"
#include "support/quote.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// An operator's name ends at `(`, or at a gap that stands for an inferred signature.
constexpr std::string_view name_ends = "(\xFA\xFB";

MappedText text_between(const MappedText& text, std::size_t begin, std::size_t end) {
  return text.part({static_cast<std::uint32_t>(begin),
                    static_cast<std::uint32_t>(std::min(end, text.text().size()))});
}

/// If a wrapper in another file adds a prefix to the name, findings must still point at the caller,
/// so the prefix is placed there too.
MappedText placed_in(FileId caller, const MappedText& text) {
  const auto end = static_cast<std::uint32_t>(
      std::min(text.text().find_first_of(name_ends), text.text().size()));
  if (end == 0 || text.location().file == caller || text.locate(Span{end - 1, end}).file != caller)
    return text;
  std::uint32_t begin = 0;
  while (text.locate(Span{begin, begin + 1}).file != caller) ++begin;
  const Location rest = text.locate(Span{begin, begin + 1});
  MappedText placed =
      placed_text(text.text().substr(0, begin), {caller, {rest.span.begin, rest.span.begin}});
  placed.append(text_between(text, begin, std::string::npos));
  return placed;
}

MappedText without_namespace(const MappedText& name) {
  const std::size_t colons = name.text().find("::");
  return colons == std::string::npos ? name : text_between(name, colons + 2, std::string::npos);
}

Text with_signature(const MappedText& name, const Text& signature) {
  const std::string& bytes = signature.mapped.text();
  const bool is_written = signature.inferred == nullptr;
  Text joined{is_written && starts_like_schema(bytes) ? MappedText() : name, signature.inferred};
  // A signature starts at its `(`, so its gaps are no part of the name.
  if (is_written && bytes.find_first_of(all_gaps) == 0)
    joined.mapped.append(placed_text("(", signature.mapped.location()));
  joined.mapped.append(signature.mapped);
  return joined;
}

/// The name of the operator that the text defines; empty if a part of it is not known.
MappedText defined_name(const Text& text) {
  const std::size_t end = text.mapped.text().find_first_of(name_ends);
  if (end == 0 && text.inferred != nullptr && whole_text(text.inferred->name))
    return as<Text>(text.inferred->name)->mapped;
  return text.mapped.text().find_first_of(all_gaps) < end ? MappedText()
                                                          : text_between(text.mapped, 0, end);
}

}  // namespace

const OperatorName* Definitions::define(const DefineCall& call) {
  const Location where = recorder_.statement();
  const OperatorName* defined = nullptr;
  const auto each = [&](Argument argument, const std::function<void(Value)>& use) {
    interpreter_.calls.for_each_alternative(argument ? argument.value : heap_.unknown(where),
                                            [&](Value one) {
                                              use(one);
                                              return one;
                                            });
  };
  if (!call.name) {
    each(call.schema, [&](Value schema) {
      defined = define_text(
          call, is<Text>(schema) ? read_name(heap_, schema) : NamedText{text_of(schema)}, nullptr);
    });
    return defined;
  }
  // Two choices may depend on one condition, and then not every pairing occurs.
  const bool is_ambiguous =
      is<Union>(heap_.force(call.name.value)) && is<Union>(heap_.force(call.schema.value));
  each(call.name, [&](Value name) {
    each(is_ambiguous ? Argument{} : call.schema, [&](Value schema) {
      const Text signature = text_of(schema);
      defined = define_text(call, read_name(heap_, name), &signature);
    });
  });
  return defined;
}

const OperatorName* Definitions::define_text(const DefineCall& call, const NamedText& name,
                                             const Text* signature) {
  Definition definition{.library = call.library != nullptr
                                       ? call.library->space
                                       : name.space.value_or(LibraryNamespace{}),
                        .definer = call.definer};
  Text text{placed_in(recorder_.statement().file, name.text.mapped), name.text.inferred};
  if (signature != nullptr) {
    check_form(call, name, *signature);
    // Given a library, PyTorch drops the namespace of the name.
    const bool has_library =
        call.library != nullptr && definition.library.kind != LibraryNamespace::Kind::Unknown;
    text = with_signature(has_library ? without_namespace(text.mapped) : text.mapped, *signature);
  }
  if (!heap_.budget.spend(text.mapped.text().size() / bytes_per_step)) return nullptr;
  // A wrapper that takes a name or a schema may tell them apart by what raises.
  const bool is_bare_name = text.mapped.text().find_first_of(name_ends) == std::string::npos &&
                            whole_text(call.schema.value);
  if (is_bare_name && interpreter_.paths.is_under(&Question::is_guard)) return nullptr;
  if (call.library != nullptr && call.library->kind == Library::Kind::Impl) {
    recorder_.add(make_refusal(Refusal::Kind::Form, text.mapped.location(),
                               "a library of kind `IMPL` cannot define an operator",
                               "create it as `DEF` or `FRAGMENT`"));
  }
  read_tags(call.tags, definition);
  definition.mutates_args = read_mutated(call.mutates_args);
  const MappedText own = defined_name(text);
  const OperatorName* const defined =
      own.text().empty() ? nullptr : &names_.emplace_back(OperatorName{own, definition.library});
  definition.schema = defined != nullptr && text.inferred != nullptr ? own : text.mapped;
  record(std::move(definition), text, call);
  return defined;
}

/// If the schema is inferred from a function, `definition` holds only the operator's name.
void Definitions::record(Definition definition, const Text& text, const DefineCall& call) {
  const std::string& bytes = text.mapped.text();
  if (bytes.find_first_of(all_gaps) == std::string::npos) {
    return recorder_.add(std::move(definition), call.library);
  }
  if (text.inferred != nullptr && definition.schema.text() != bytes) {
    if (bytes == definition.schema.text() + static_cast<char>(Gap::Inferred)) {
      return define_inferred(std::move(definition), *text.inferred, call.library);
    }
    if (define_described(definition, *text.inferred, call.library,
                         "a wrapper edits the inferred schema"))
      return;
  }
  const bool is_passed = is_from_caller(call.name.value) || is_from_caller(call.schema.value);
  skip(definition, is_passed ? "passed in by callers that were not found" : "computed at run time");
}

void Definitions::check_form(const DefineCall& call, const NamedText& name, const Text& signature) {
  if (call.form == DefineCall::Form::Any) return;
  const std::string& own = name.text.mapped.text();
  const std::string& text = signature.mapped.text();
  const auto refuse_text = [&](const Text& part, std::string message, std::string help) {
    recorder_.add(make_refusal(Refusal::Kind::Form, part.mapped.location(), std::move(message),
                               std::move(help)));
  };
  const bool is_name_whole = !name.space && own.find_first_of(all_gaps) == std::string::npos;
  if (is_name_whole && (!contains(own, "::") || own.find("::") != own.rfind("::"))) {
    return refuse_text(
        name.text,
        fmt::format("the name {} has {}", support::quote(own),
                    contains(own, "::") ? "more than one namespace" : "no namespace"),
        "write it as `namespace::name`");
  }
  if (text.find_first_of(all_gaps) != std::string::npos) return;
  if (starts_like_schema(text)) {
    refuse_text(signature, "the signature has a name, which this function takes apart",
                "start the signature at its `(`");
  } else if (call.form == DefineCall::Form::OneLine &&
             (!text.starts_with('(') || contains(text, "\n") || !contains(text, ") -> "))) {
    refuse_text(signature, "`torch.library.define` refuses a signature with this spacing",
                "write it on one line, from `(` on, with `) -> ` before the returns");
  }
}

void Definitions::skip(const Definition& definition, std::string reason) {
  recorder_.add(Skipped{recorder_.statement(definition.schema.locate(Span{0, 1})),
                        std::move(reason), definition.library,
                        name_pattern_of(definition.schema.text())});
}

std::optional<MutatedArguments> Definitions::read_mutated(Argument argument) {
  if (!argument) return std::nullopt;
  const Value value = heap_.force(argument.value);
  const Location statement = recorder_.statement(value->where);
  const bool is_spelt = encloses(statement, value->where);
  MutatedArguments mutated{is_spelt                              ? value->where
                           : encloses(statement, argument.where) ? argument.where
                                                                 : statement};
  if (const auto text = whole_text(value)) {
    mutated.is_string = true;
    mutated.names.push_back({std::string(*text), mutated.where});
    return mutated;
  }
  const Items items = items_of(heap_, value);
  if (!items.is_exact) return std::nullopt;
  for (const Value item : items.values) {
    const auto name = whole_text(heap_.force(item));
    if (!name) return std::nullopt;
    mutated.names.push_back({std::string(*name), heap_.force(item)->where});
  }
  const Module& root = interpreter_.root;
  const bool is_in_root =
      is_spelt && value->where.file == root.file() && !value->where.span.empty();
  const char first = is_in_root ? root.tree().text()[value->where.span.begin] : '\0';
  const auto is_inside = [&](const MutatedArguments::Name& name) {
    return encloses(value->where, name.where);
  };
  if (contains("([{", {&first, 1}) && std::ranges::all_of(mutated.names, is_inside)) {
    mutated.bracket = first;
    mutated.has_comment = contains(value->where.span.in(root.tree().text()), "#");
  }
  return mutated;
}

void Definitions::read_tags(Argument tags, Definition& definition) {
  const Value value = heap_.force(tags.value);
  if (value == nullptr || is<None>(value)) return;
  const Items items = is<External>(value) ? Items{'(', {value}} : items_of(heap_, value);
  definition.has_unread_tags = !items.is_exact;
  for (const Value item : items.values) {
    const Value tag = heap_.force(item);
    const std::string_view name = last_name(external_name(tag));
    if (!contains(external_name(tag), "Tag.")) {
      definition.has_unread_tags = true;
    } else if (name == "out" || name == "inplace") {
      if (items.is_exact)
        (name == "out" ? definition.out_tag : definition.inplace_tag) = tag->where;
    } else if (is_compile_tag(name)) {
      definition.has_compile_tag = true;
    }
  }
}

}  // namespace schemacheck::registration::python::evaluator
