#include "grammar/unions.hpp"

#include <algorithm>
#include <span>

#include <boost/container/small_vector.hpp>

#include <schemacheck/format.hpp>

namespace schemacheck::grammar {
namespace {

using Members = boost::container::small_vector<Ref, 16>;

/// Builds the types that normalising one union needs. They all take that union's span.
class Normaliser {
 public:
  explicit Normaliser(Builder& builder)
      : builder_(builder), written_(builder.type_node(builder.type)) {}

  /// Makes `type` the result, in place of the union as written.
  UnionOutcome finish(Ref type) {
    if (type == 0) return failure_;
    builder_.type_node(type).depth = written_.depth;
    builder_.type = type;
    return UnionOutcome::Fine;
  }

  /// 0 on failure, as for all that return a `Ref`.
  Ref union_of(Ref written) {
    Members members;
    flatten(written, members);
    if (!settle(members)) return 0;
    if (!has(members, TypeKind::None)) return make(TypeKind::Union, members);
    Members others = without_none(members);
    if (others.size() == 1) return make(TypeKind::Optional, others);
    if (are_the_numbers(others)) return make(TypeKind::Optional, {make(TypeKind::Scalar, {})});
    return make(TypeKind::Union, members);
  }

  Ref optional_of(Ref inner) {
    Members members;
    flatten(inner, members);
    members.push_back(make(TypeKind::None, {}));
    if (!settle(members)) return 0;
    Members others = without_none(members);
    if (others.size() == 1) return make(TypeKind::Optional, others);
    const Type type = view(inner);
    const bool is_scalar =
        type.kind() == TypeKind::Scalar ||
        (type.kind() == TypeKind::Union && type.elements().size() == 3 && are_the_numbers(others));
    return make(TypeKind::Optional,
                {is_scalar ? make(TypeKind::Scalar, {}) : make(TypeKind::Union, others)});
  }

 private:
  [[nodiscard]] Type view(Ref ref) const { return builder_.type_view(ref); }
  [[nodiscard]] TypeKind kind(Ref ref) const { return view(ref).kind(); }
  [[nodiscard]] Ref element(Ref ref, std::size_t index) const {
    return detail::Access::ref(view(ref).elements()[index]);
  }

  Ref make(TypeKind new_kind, const Members& elements) {
    const Group group{builder_.stack.size(), 0};
    for (const Ref ref : elements) builder_.stack.add<Ref>(ref);
    return builder_.nodes.add<schema::TypeNode>(written_.span, new_kind, std::uint16_t{0},
                                                builder_.take_group(group));
  }

  [[nodiscard]] bool has(const Members& members, TypeKind wanted) const {
    return std::ranges::any_of(members, [&](Ref member) { return kind(member) == wanted; });
  }

  [[nodiscard]] bool are_the_numbers(const Members& members) const {
    return members.size() == 3 && has(members, TypeKind::Int) && has(members, TypeKind::Float) &&
           has(members, TypeKind::Complex);
  }

  [[nodiscard]] Members without_none(const Members& members) const {
    Members others;
    std::ranges::copy_if(members, std::back_inserter(others),
                         [&](Ref member) { return kind(member) != TypeKind::None; });
    return others;
  }

  void flatten(Ref type, Members& members) {
    if (kind(type) == TypeKind::Scalar) {
      for (const TypeKind number : {TypeKind::Int, TypeKind::Float, TypeKind::Complex}) {
        members.push_back(make(number, {}));
      }
    } else if (kind(type) == TypeKind::Union || kind(type) == TypeKind::Optional) {
      for (const Type inner : view(type).elements()) flatten(detail::Access::ref(inner), members);
      if (kind(type) == TypeKind::Optional) members.push_back(make(TypeKind::None, {}));
    } else {
      members.push_back(type);
    }
  }

  /// The least type that holds both, if there is one that is not a new union.
  Ref common_type(Ref left, Ref right) {
    if (view(left).is_subtype_of(view(right))) return right;
    if (view(right).is_subtype_of(view(left))) return left;
    if (kind(left) == TypeKind::None) return optional_of(right);
    if (kind(right) == TypeKind::None) return optional_of(left);
    if (kind(left) == TypeKind::Optional || kind(right) == TypeKind::Optional) {
      if (kind(left) != TypeKind::Optional) std::swap(left, right);
      const Ref inner = common_type(element(left, 0), right);
      return inner == 0 ? 0 : optional_of(inner);
    }
    const bool merges_by_element = kind(left) == TypeKind::Tuple || kind(left) == TypeKind::Future;
    const std::size_t count = view(left).elements().size();
    if (!merges_by_element || kind(right) != kind(left) || view(right).elements().size() != count) {
      return 0;
    }
    Members elements;
    for (std::size_t i = 0; i < count; ++i) {
      elements.push_back(common_type(element(left, i), element(right, i)));
      if (elements.back() == 0) return 0;
    }
    return make(kind(left), elements);
  }

  /// Each `?` or `Union` around a union merges its members again, so a limit for one union does not
  /// bound the time. This one grows with the text, and leaves room for full unions side by side.
  [[nodiscard]] std::uint64_t comparison_budget() const {
    const std::uint64_t members = std::max(builder_.options.max_union_members, std::uint32_t{128});
    return members * (builder_.text.size() + 4096) / 16;
  }

  /// Folds a member into the nearest earlier one that it has a common type with.
  bool merge_backwards(Members& members, std::size_t index) {
    const bool is_none = kind(members[index]) == TypeKind::None;
    for (std::size_t earlier = index; earlier-- > 0;) {
      if (is_none != (kind(members[earlier]) == TypeKind::None)) continue;
      if (++builder_.union_comparisons > comparison_budget()) return false;
      const std::uint32_t size_before = builder_.nodes.size();
      if (const Ref common = common_type(members[index], members[earlier])) {
        members[earlier] = common;
        return true;
      }
      builder_.nodes.shrink_to(size_before);
    }
    return false;
  }

  /// Merges and sorts the members. False if too few or too many are left.
  bool settle(Members& members) {
    for (std::size_t index = members.size() - 1; index > 0; --index) {
      if (merge_backwards(members, index)) {
        members[index] = members.back();
        members.pop_back();
      } else if (builder_.union_comparisons > comparison_budget()) {
        failure_ = UnionOutcome::TooMuchMerging;
        return false;
      } else if (members.size() - index >= builder_.options.max_union_members) {
        failure_ = UnionOutcome::TooManyMembers;
        return false;
      }
    }
    std::ranges::sort(members, [&](Ref left, Ref right) {
      if (kind(left) != kind(right)) return kind(left) < kind(right);
      return torch_string(view(left)) < torch_string(view(right));
    });
    return members.size() > 1;
  }

  Builder& builder_;
  schema::TypeNode written_;
  UnionOutcome failure_ = UnionOutcome::OneMember;
};

}  // namespace

UnionOutcome normalise_union(Builder& builder) {
  Normaliser normaliser(builder);
  return normaliser.finish(normaliser.union_of(builder.type));
}

UnionOutcome normalise_optional(Builder& builder) {
  Normaliser normaliser(builder);
  return normaliser.finish(normaliser.optional_of(builder.type_node(builder.type).elements.first));
}

}  // namespace schemacheck::grammar
