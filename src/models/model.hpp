#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/formula.hpp"
#include "models/wrappers.hpp"

/// What functions outside the project do, as data. docs/models.md describes the format.
namespace schemacheck::models {

struct Parameter {
  enum class Use : std::uint8_t { Reads, Writes, Unknown };

  std::string name{};
  Use use = Use::Reads;
  std::string type{};  // if given, it chooses between overloads
  /// Empty if the parameter is required. `=` alone gives an empty text.
  std::optional<std::string> default_text{};
  bool is_variadic = false;
  bool is_keyword_only = false;
};

/// What a model can say beyond reading and writing. Their spellings are in reader.cpp.
enum class Primitive : std::uint8_t {
  // Results.
  Any,  // one of the operands itself
  View,
  Views,
  Reshaped,
  Contiguous,
  Converted,
  MayAlias,
  Pointer,
  ConstPointer,
  Accessor,
  Tensor,
  Element,
  Measure,
  Tuple,
  List,
  Array,
  Copy,
  Dict,
  Zip,
  Enumerate,
  Range,
  Length,
  Minimum,
  Maximum,
  Integer,
  Truth,
  Identical,
  Optional,
  IsPresent,
  Unwrapped,
  Item,
  First,
  Last,
  Attribute,
  Partial,
  Compiled,
  Launcher,
  Numbers,

  // Actions.
  Write,
  Restride,
  Rebind,
  Call,
  MayCall,
  Launch,
  Check,
  Raise,
  Print,
  Constant,
  NeedValue,
  PinSizes,
  NeedSizes,
  Swap,
  Assign,
  Append,
  Extend,
  Modify,
};

/// A primitive that is applied to parameters, as in `view(self)` or `write(epilogue[3])`.
struct Step {
  struct Operand {
    std::size_t parameter = 0;
    std::optional<std::uint32_t> position{};
  };

  Primitive primitive = Primitive::Any;
  std::vector<Operand> operands{};
};

struct Model {
  std::vector<Parameter> parameters{};
  bool takes_any_keyword = false;
  bool takes_template = false;  // its first parameter is the first template argument
  /// The flag without which the function writes nothing and returns something new.
  std::optional<std::size_t> when{};
  std::vector<Step> actions{};
  std::optional<Step> result{};  // without it, the result holds no argument's memory
  std::string type{};            // of the result
  std::optional<Formula> metadata{};

  [[nodiscard]] bool has(Primitive primitive) const {
    for (const Step& action : actions) {
      if (action.primitive == primitive) return true;
    }
    return result && result->primitive == primitive;
  }
};

/// One table of `models`. Each name has `.` for `::`, and may have `*` for any text.
struct Entry {
  std::vector<std::string> functions{};
  std::vector<std::string> attributes{};
  /// Another name that these behave as. Its `*` stands for what the last `*` of theirs matched.
  std::string like{};
  Model model{};
  bool is_only_formula = false;  // another entry says what happens to the arguments
  std::optional<Wrapper> defines{};
};

}  // namespace schemacheck::models
