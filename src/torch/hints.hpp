#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/options.hpp>

/// The schema that `torch.library.infer_schema` gives a Python function, by release.
namespace schemacheck::torch {

/// The first release that infers schemas. Older ones count as this.
inline constexpr TorchVersion first_inferring_release{2, 4};

/// The value of an annotation.
struct Hint {
  enum class Kind : std::uint8_t {
    Missing,
    Unknown,
    Named,      // `name` is a full one such as `builtins.int`, or `None`
    Subscript,  // `name[arguments]`; `a | b` is `typing.Union[a, b]`
    /// A string. Its `arguments` are its value among the names of the function's module, and its
    /// value among `names_for_quoted_hints`.
    Quoted,
    Opaque,  // a class that the program may have registered with PyTorch
    Other,   // any other class or value, or an expression that raises
  };

  Kind kind = Kind::Missing;
  std::string name{};
  std::vector<Hint> arguments{};
};

struct Default {
  enum class Kind : std::uint8_t {
    Missing,
    Unknown,
    Number,  // also `None` and the bools; `text` is what `str` gives
    String,  // also a device
    Dtype,   // `text` is its name in `torch`
    Other,
  };

  Kind kind = Kind::Missing;
  std::string text{};
};

struct HintedParameter {
  enum class Passing : std::uint8_t { Positional, KeywordOnly, Other };

  std::string_view name;
  Passing passing = Passing::Positional;
  Hint hint{};
  Default default_value{};
};

/// A function, and the other arguments of `infer_schema`.
struct HintedSignature {
  std::vector<HintedParameter> parameters{};
  Hint result{};
  std::vector<std::string> mutated{};
  bool is_mutated_a_string = false;  // the one item of `mutated`, and not a collection
  bool has_out_tag = false;
  bool has_inplace_tag = false;
};

/// A part of a `HintedSignature`.
struct HintPlace {
  enum class Part : std::uint8_t {
    Punctuation,
    Hint,  // this and the next two are of the parameter at `index`
    Name,
    Default,
    Result,
    MutatedName,  // at `index`
    Mutated,
    Tags,
  };

  Part part = Part::Punctuation;
  std::size_t index = 0;
};

struct SchemaPiece {
  std::string text;
  HintPlace source{};
};

struct HintFault {
  enum class Kind : std::uint8_t {
    BadPassing,
    NoHint,
    BadHint,
    BadDefault,
    MutatedString,
    MutatedAbsent,
    MutatedNonTensor,
    BothTags,
    OutTag,
    InplaceTag,
  };

  Kind kind = Kind::BadHint;
  HintPlace place{};
  /// The newest of the releases asked about that refuses the signature.
  TorchVersion release{};
};

struct Inference {
  /// From `(` on, as the newest release writes it. Empty if that refuses, or if a part is unknown.
  std::vector<SchemaPiece> schema{};
  std::optional<HintFault> fault{};
  std::optional<HintPlace> unknown{};
};

Inference infer_schema(const HintedSignature& signature, TorchRange releases);

/// A schema that describes the function whatever PyTorch makes of it, with `Any` for each hint that
/// has no counterpart. Empty if the function takes `*args` or the like.
std::vector<SchemaPiece> describe_signature(const HintedSignature& signature);

}  // namespace schemacheck::torch
