#include "server/requests.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include <fmt/format.h>

#include <schemacheck/parse.hpp>

#include "report/profile.hpp"
#include "server/completion.hpp"
#include "server/navigation.hpp"
#include "server/open_call.hpp"
#include "workspace/paths.hpp"

namespace schemacheck::server {
namespace {

/// Calls `answer(view, offset)`, or gives null for a file that is not checked.
template <typename Answer>
Json at_position(Editor& editor, const Json& params, const Answer& answer) {
  const Position position = params.at("position");
  std::optional<View> view = editor.view_of(params.at("textDocument").at("uri"));
  return view ? answer(*view, view->lines(view->file).offset(position)) : Json();
}

/// Calls `answer(view, mention)`, or gives null where no operator is named.
template <typename Answer>
Json at_mention(Editor& editor, const Json& params, const Answer& answer) {
  return at_position(editor, params, [&](View& view, std::uint32_t offset) {
    const Mention mention = mention_at(*view.run.project, view.file, view.text(), offset);
    return mention.operators.empty() ? Json() : answer(view, mention);
  });
}

Json locations(View& view, const std::vector<Location>& places) {
  Json json = Json::array();
  for (const Location place : places) json.push_back(view.location(place));
  return json;
}

/// The argument that the call is at, or the count of them if it has none such.
std::size_t active_argument(const Schema& schema, const OpenCall& call) {
  std::size_t index = 0;
  for (const Argument argument : schema.arguments()) {
    const bool is_it = call.keyword.empty() ? index == call.argument && !argument.is_kwarg_only()
                                            : argument.name() == call.keyword;
    if (is_it) break;
    ++index;
  }
  return index;
}

Json signature_of(const project::Operator& op, const OpenCall& call, const View& view) {
  const std::string label = op.text();
  const Lines columns(label, view.client.unit);
  ParseOptions lenient = view.project.settings().parse;
  lenient.dialect = Dialect::Script;
  Json parameters = Json::array();
  if (const ParseResult shown = parse(label, lenient)) {
    for (const Argument argument : shown->arguments()) {
      const Span span = argument.span();
      const Json offsets = Json::array(
          {columns.position(span.begin).character, columns.position(span.end).character});
      parameters.push_back({{"label", view.client.label_offsets ? offsets : Json(span.in(label))}});
    }
  }
  return {{"label", label},
          {"parameters", std::move(parameters)},
          {"activeParameter", active_argument(*op.schema, call)}};
}

/// The card of each operator, with paths from the project's folder.
std::string cards_of(const Mention& mention, const View& view) {
  std::vector<workspace::File> files = view.run.files;
  for (workspace::File& file : files) {
    if (file.path.starts_with('/'))
      file.path = workspace::relative_path(file.path, view.project.folder());
  }
  report::Profiler profiler(*view.run.project, files);
  std::string cards;
  for (const project::Operator* op : mention.operators)
    cards.append(cards.empty() ? "" : "\n").append(report::card_of(profiler.profile(*op)));
  if (!view.client.markdown_hover) return cards;
  std::string fence = "```";
  while (cards.find(fence) != std::string::npos) fence += fence;
  return fmt::format("{0}text\n{1}{0}", fence, cards);
}

/// Whether the name has the query's characters in order, in either case.
bool matches(std::string_view query, std::string_view name) {
  for (const unsigned char c : name) {
    if (!query.empty() && std::tolower(c) == std::tolower(static_cast<unsigned char>(query[0])))
      query.remove_prefix(1);
  }
  return query.empty();
}

}  // namespace

Json hover(Editor& editor, const Json& params) {
  return at_mention(editor, params, [](View& view, const Mention& mention) {
    return Json{{"contents",
                 {{"kind", view.client.markdown_hover ? "markdown" : "plaintext"},
                  {"value", cards_of(mention, view)}}},
                {"range", range_of(mention.span, view.lines(view.file))}};
  });
}

Json completion(Editor& editor, const Json& params) {
  return at_position(editor, params, [](View& view, std::uint32_t offset) {
    Json items = Json::array();
    for (const auto& [label, item] : completions_at(view, offset)) {
      items.push_back({{"label", label}, {"kind", item.kind}});
      if (!item.detail.empty()) items.back()["detail"] = item.detail;
    }
    return items;
  });
}

Json workspace_symbols(Editor& editor, const Json& params) {
  constexpr int function = 12;
  const std::string query = params.at("query");
  std::set<Json> symbols;  // folders may overlap
  for (View& view : editor.views()) {
    for (const project::Operator& op : view.run.project->operators()) {
      const std::string name = op.name.display();
      if (op.is_from_registry() || !matches(query, name)) continue;
      symbols.insert(
          Json{{"name", name}, {"kind", function}, {"location", view.location(op.name_where())}});
    }
  }
  return symbols;
}

Json signature_help(Editor& editor, const Json& params) {
  return at_position(editor, params, [](View& view, std::uint32_t offset) {
    const std::optional<OpenCall> call = open_call_at(view.text(), offset);
    if (!call) return Json();
    Json signatures;
    for (const project::Operator* op :
         callee_at(*view.run.project, view.file, view.text(), call->callee).operators) {
      Json signature = signature_of(*op, *call, view);
      if (std::count(signatures.begin(), signatures.end(), signature) > 0) continue;
      signatures.push_back(std::move(signature));
    }
    if (signatures.empty()) return Json();
    auto active = std::find_if(signatures.begin(), signatures.end(), [](const Json& signature) {
      return signature["activeParameter"] < signature["parameters"].size();
    });
    if (active == signatures.end()) active = signatures.begin();
    Json help{{"activeSignature", active - signatures.begin()},
              {"activeParameter", (*active)["activeParameter"]}};
    for (Json& signature : signatures) {
      if (!view.client.active_parameter) signature.erase("activeParameter");
    }
    help["signatures"] = std::move(signatures);
    return help;
  });
}

Json definition(Editor& editor, const Json& params) {
  return at_mention(editor, params, [](View& view, const Mention& mention) {
    return locations(view, definitions_of(mention));
  });
}

Json implementation(Editor& editor, const Json& params) {
  return at_mention(editor, params, [](View& view, const Mention& mention) {
    return locations(view, implementations_of(mention));
  });
}

Json references(Editor& editor, const Json& params) {
  return at_mention(editor, params, [&](View& view, const Mention& mention) {
    std::vector<Location> places;
    if (optional_at(params, "/context/includeDeclaration") == true)
      places = definitions_of(mention);
    for (const Location caller : callers_of(*view.run.project, mention)) places.push_back(caller);
    return locations(view, places);
  });
}

}  // namespace schemacheck::server
