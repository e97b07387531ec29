// The sizes that an equation in Einstein's notation gives.

#include <algorithm>
#include <map>
#include <string>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "analysis/metadata/functions.hpp"
#include "support/text.hpp"

namespace schemacheck::analysis::metadata {
namespace {

/// What each label stands for: one dimension, or for the dot of an ellipsis any number of them.
using Labels = std::map<char, Tensor>;

bool read_labels(Workspace& work, std::string_view term, const Tensor& tensor, Labels& labels) {
  const int dots = static_cast<int>(std::ranges::count(term, '.'));
  const int named = static_cast<int>(term.size()) - dots;
  if (tensor.rank < 0 || dots > 1 ||
      !work.require(dots == 1 ? tensor.rank >= named : tensor.rank == named, Clue::Kind::Rank,
                    tensor.rank, named))
    return false;
  int at = 0;
  for (const char label : term) {
    Tensor part{.rank = 0};
    while (part.rank < (label == '.' ? tensor.rank - named : 1)) part.append(tensor.sizes[at++]);
    broadcast(work, labels.try_emplace(label, part).first->second, part);
  }
  return true;
}

}  // namespace

Datum einsum(Workspace& work, std::string_view written, Data operands) {
  std::string equation = boost::algorithm::replace_all_copy(std::string(written), "...", ".");
  boost::algorithm::erase_all(equation, " ");
  const std::size_t arrow = equation.find("->");
  const Data tensors = operands[0].is(Tag::List) ? operands[0].items() : operands;
  Labels labels{{'.', {.rank = 0}}};
  std::size_t count = 0;
  for (const std::string_view term :
       support::split(std::string_view(equation).substr(0, arrow), ",")) {
    if (count == tensors.size() || !read_labels(work, term, tensor_of(tensors[count++]), labels))
      return {};
  }
  if (arrow == std::string::npos || count == 0 ||
      (count < tensors.size() && !tensors[count].is(Tag::None)))
    return {};
  // One operand may give a view, and the layout depends on how the products are arranged.
  const Tensor first = tensor_of(tensors[0]);
  Tensor result{.dtype = is_floating(first.dtype) ? first.dtype : Word::Unknown,
                .device = first.device,
                .rank = 0,
                .storage = count > 1 ? work.new_storage() : Tensor::unknown_storage};
  for (const Datum& other : tensors.first(count))
    result.dtype = tensor_of(other).dtype == result.dtype ? result.dtype : Word::Unknown;
  for (const char label : equation.substr(arrow + 2)) {
    if (!labels.contains(label)) return {};
    for (const std::int64_t size : labels[label].shape()) result.append(size);
  }
  return work.keep(result);
}

}  // namespace schemacheck::analysis::metadata
