#include <schemacheck/schemacheck.hpp>

int main() {
  const auto before = schemacheck::parse("lab::hash( Tensor x,int seed=0x2A )->Tensor");
  const auto after = schemacheck::parse("lab::hash(Tensor x) -> Tensor");
  fmt::print("{}\n{}\n", *before, schemacheck::validate(*before).at(0).code);
  return schemacheck::compare(*before, *after).breaking ? 0 : 1;
}
