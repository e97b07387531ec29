#include <vector>

#include <gtest/gtest.h>

#include "marked.hpp"

namespace schemacheck::test {
namespace {

void expect_native(const std::vector<Case>& cases) { expect_cases(cases, {}, Dialect::Native); }

TEST(Native, Spelling) {
  const char* code = "native-spelling";
  expect_native({
      {code, "f(int a,«i»nt b) -> int", "safe f(int a, int b) -> int"},
      {code, "f(int « »a) -> int", "safe f(int a) -> int"},
      {code, "f(int a« »=1) -> int", "safe f(int a=1) -> int"},
      {code, "f(int a«, *») -> int", "safe f(int a) -> int"},
      {code, "f(*, int a, «*, »int b) -> int", "safe f(*, int a, int b) -> int"},
      {code, "f(int[] a=«[1, 2]») -> int", "safe f(int[] a=[1,2]) -> int"},
      {code, "f(Tensor(a«->»*) x) -> int", "safe f(Tensor(a -> *) x) -> int"},
      {code, "f()«-»> int", "safe f() -> int"},
      {code, "f() -> «(int n)»", "safe f() -> int n"},
      {code, "f() -> «(int\nn)»"},
      {code, "f(int a, «# why\n»int b) -> int"},
      {"", "f(int a= 1, str s=\"a,b\", *, DimVector d, GraphModule g) -> (int, int[2] b)"},
  });
}

TEST(Native, TypesAndNames) {
  expect_native({
      {"native-type", "f(«Dict(str, int)» d) -> int"},
      {"native-type", "f() -> «None»"},
      {"native-type", "f(int[«0»] n) -> int"},
      {"native-type", "f(int n, «...») -> int"},
      {"native-annotation", "f(Tensor«!» x) -> ()"},
      {"native-annotation", "f(Tensor«(ab)» x) -> int"},
      {"native-annotation", "f(Tensor«(a|b!)» x) -> int"},
      {"native-annotation", "f(Tensor«(a)»?[] x) -> int"},
      {"native-annotation", "f(Tensor(a) x) -> Tensor«(a -> *)»"},
      {"native-default", "f(str s=«\"a=b\"») -> int"},
      {"native-name", "aten::«f_out»() -> int"},
      {"native-name", "«__invert__»(Tensor self) -> Tensor"},
      {"", "__iadd__(Tensor(a!) self) -> Tensor(a!)"},
  });
}

TEST(Native, Writes) {
  expect_native({
      {"native-inplace", "«f_»(Tensor(a!) x) -> ()"},
      {"native-inplace", "f_(«Tensor» self) -> Tensor"},
      {"native-inplace", "f_(Tensor(a!)[] self) -> «Tensor»"},
      {"native-out", "f(*, Tensor(a!) out, int «n») -> Tensor(a!)"},
      {"native-out", "f(*, Tensor(a!) out) -> «()»"},
      {"native-out", "f(*, Tensor(a!) out) -> «Tensor(b!)»"},
      {"native-mutation", "f(Tensor«(a!)» x, Tensor self) -> ()"},
      {"native-mutation", "f(Tensor(a!) self) -> (Tensor(a!), «Tensor»)"},
      {"native-mutation", "f(Tensor self) -> Tensor«(a!)»"},
      {"native-mutation", "f.functional(Tensor«(a!)» x) -> ()"},
      {"", "f.out(*, Tensor(a!) out, Tensor(b!) _scratch_space) -> Tensor(a!)"},
  });
}

}  // namespace
}  // namespace schemacheck::test
