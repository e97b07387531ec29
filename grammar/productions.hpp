#pragma once

#include "grammar/build_aliases.hpp"
#include "grammar/build_defaults.hpp"
#include "grammar/build_schema.hpp"
#include "grammar/build_types.hpp"
#include "grammar/primitives.hpp"
#include "grammar/x3.hpp"

/// The grammar of schema.ebnf, from its leaves up. It is left-factored: the next token chooses
/// each branch, so nothing that was built has to be undone.
namespace schemacheck::grammar::productions {

using enum Expected;

// clang-format off
inline constexpr auto comma = symbol<','>;
inline constexpr auto dot = symbol<'.'>;
inline constexpr auto bar = symbol<'|'>;
inline constexpr auto star = symbol<'*'>;
inline constexpr auto open = symbol<'('>;
inline constexpr auto close = symbol<')'>;
inline constexpr auto arrow = symbol<'-', '>'>;
inline constexpr auto ellipsis = symbol<'.', '.', '.'> >> then<add_ellipsis>;

// Defaults: `1`, `-1e-5`, `"mean"`, `None`, `[1, 2]`.

inline constexpr auto value =
    expect<Expected::Value>[
        (word >> (when<add_keyword_value> | when<add_constant>))
      | collect<add_number>[-symbol<'-'> >> number]
      | (string >> then<add_string>)];

inline constexpr auto value_list =
    collect<finish_list_default>[
        symbol<'['> >> (symbol<']'>
                        | ((value >> then<push_element>) % comma >> expect<NextValue>[symbol<']'>]))];

inline constexpr auto default_value =
    (before<'['> >> value_list) | (!before<'['> >> value >> then<finish_single_default>);

// Alias annotations: `!`, `(a)`, `(a!)`, `(a|b -> *)`.

inline constexpr auto named_set = identifier >> then<add_set>;
inline constexpr auto wildcard = star >> then<add_set> >> *(bar >> -star);
inline constexpr auto sets = (named_set % bar >> -(bar >> wildcard)) | wildcard;

inline constexpr auto annotation =
    (symbol<'!'> >> then<add_fresh_alias>)
  | (open >> then<open_alias>
          >> expect<Annotation>[collect<finish_before>[sets]
                                >> -(symbol<'!'> >> then<mark_write>)
                                >> -(arrow >> collect<finish_after>[sets])
                                >> close]
          >> then<close_alias>);

inline constexpr auto alias = before<'(', '!'> >> out_of_line[annotation];

// Types. Containers hold types, so `element` is the one recursive rule.

inline constexpr x3::rule<class ElementRule> element{"element"};

inline constexpr auto close_container = expect<CloseContainer>[close];
inline constexpr auto open_container = expect<OpenContainer>[open];

inline constexpr auto tuple =
    collect<add_tuple>[open >> nested[close | (element % comma >> close_container)]];

inline constexpr auto wrapper =
    when<word_is<Role::Wrapper>>
    >> collect_from_word<add_container>[open_container >> nested[element >> close_container]];

inline constexpr auto dictionary =
    when<word_is<Role::Dict>>
    >> collect_from_word<add_container>[
        open_container >> nested[element >> expect<NextElement>[comma] >> element >> close_container]]
    >> -alias;

inline constexpr auto union_type =
    when<word_is<Role::Union>>
    >> collect_from_word<add_container>[open_container >> nested[element % comma >> close_container]]
    >> -alias;

inline constexpr auto custom_class =
    when<word_is<Role::ClassPath>>
    >> collect_from_word<add_class>[
        expect<ClassPath>[dot >> identifier >> when<token_is_torch>
                          >> dot >> identifier >> when<token_is_classes>
                          >> dot >> identifier >> dot >> identifier]];

/// A type variable, an opaque type, or a built-in type that depends on the options.
inline constexpr auto looked_up_type =
    when<word_starts_name> >> collect_from_word<add_named_type>[*(dot >> identifier)];

inline constexpr auto named_type =
    ((tensor >> then<add_tensor>)
     | (word >> ((when<word_is_plain_type> >> then<add_plain_type>) | out_of_line[looked_up_type])))
    >> -alias;

inline constexpr auto atom =
    named_type | out_of_line[tuple | (word >> (wrapper | dictionary | union_type | custom_class))];

inline constexpr auto list_of_it = when<make_list> >> (alias | then<imply_list_alias>);
inline constexpr auto optional_of_it = symbol<'?'> >> when<make_optional>;

inline constexpr auto type =
    expect<Expected::Type>[atom] >> *(optional_of_it | (symbol<'['> >> symbol<']'> >> list_of_it));

inline constexpr auto element_def = type >> then<push_type>;
BOOST_SPIRIT_DEFINE(element)

/// The type of an argument or a return, which alone may end in a list with a size.
inline constexpr auto sized_list =
    symbol<'['> >> expect<ListSize>[number >> then<set_list_size>]
                >> expect<CloseListSize>[symbol<']'>] >> list_of_it >> -optional_of_it;

inline constexpr auto slot =
    then<start_slot> >> type >> -(before<'['> >> out_of_line[sized_list]);

// Arguments and returns.

inline constexpr auto argument =
    slot >> expect<ArgumentName>[identifier] >> then<keep_name>
         >> ((symbol<'='> >> out_of_line[default_value] >> then<add_defaulted>)
             | (!before<'='> >> then<add_required>));

inline constexpr auto item = (star >> then<start_keywords>) | ellipsis | argument;

inline constexpr auto result =
    ellipsis | (slot >> ((identifier >> then<keep_name>) | then<leave_unnamed>) >> then<add_result>);

/// The rest of a parenthesised list, after its `(`.
constexpr auto list_of(const auto& entry) {
  const auto separator = comma | when<take_assumed_comma>;
  return close
       | (recoverable[entry >> expect<Separator>[before<',', ')'>]] % separator
          >> expect<CloseList>[close]);
}

inline constexpr auto arguments =
    collect<finish_arguments>[expect<OpenArguments>[open]
                              >> then<enter<Place::Arguments>> >> list_of(item)];

inline constexpr auto returns =
    collect<finish_returns>[(open >> then<enter<Place::ReturnList>> >> list_of(result))
                            | (!before<'('> >> then<start_lone_return> >> result)];

inline constexpr auto operator_name =
    expect<Expected::OperatorName>[identifier] >> then<set_name>
    >> -(symbol<':'> >> expect<SecondColon>[symbol<':'>]
                     >> expect<NamePart>[identifier] >> then<qualify_name>)
    >> -(dot >> expect<NamePart>[identifier >> then<set_overload>]);

inline constexpr auto schema =
    operator_name >> arguments >> expect<Arrow>[arrow] >> returns >> expect<End>[x3::eoi];

inline constexpr auto bare_name = operator_name >> expect<EndOfName>[x3::eoi];
// clang-format on

}  // namespace schemacheck::grammar::productions
