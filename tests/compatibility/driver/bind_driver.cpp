// Binds one call for each line of standard input: `SCHEMA;SCHEMA<tab>KEYWORD=TYPE;=TYPE`.
// Prints the overload that takes it and the index of what fills each argument, or `refused`.

#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include <schemacheck/call.hpp>
#include <schemacheck/parse.hpp>
#include <schemacheck/registry.hpp>

namespace {

std::vector<std::string> split(const std::string& text) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, ';');) parts.push_back(part);
  return parts;
}

std::string answer(const std::string& schemas, const std::string& arguments) {
  schemacheck::Registry registry;
  for (const std::string& text : split(schemas)) {
    const auto parsed = schemacheck::parse(text);
    if (!parsed) return "unparsed";
    registry.add(*parsed);
  }
  schemacheck::Call call;
  for (const std::string& argument : split(arguments)) {
    const std::size_t equals = argument.find('=');
    call.arguments.push_back({argument.substr(0, equals), argument.substr(equals + 1)});
  }
  const auto result = bind_call(registry.overloads(registry.entries().front().name), call);
  if (!result.binding) return "refused";
  std::string line(result.binding->schema->overload());
  for (const schemacheck::BoundArgument& bound : result.binding->arguments) {
    line += bound.argument ? " " + std::to_string(*bound.argument) : " default";
  }
  return line;
}

}  // namespace

int main() {
  for (std::string schemas, arguments;
       std::getline(std::cin, schemas, '\t') && std::getline(std::cin, arguments);) {
    std::cout << answer(schemas, arguments) << '\n';
  }
}
