#include "rules/native/native.hpp"

namespace schemacheck::detail::rules::native {

void check(const Subject& subject, Reporter& reporter) {
  Context context{subject, reporter};
  const NameParts name = check_name(context);
  check_layout(context);
  bool is_readable = true;
  for (const Range<Argument> slots : {context.arguments, context.returns}) {
    for (const Argument slot : slots) is_readable &= check_type(context, slot);
  }
  if (is_readable) check_writes(context, name);
}

}  // namespace schemacheck::detail::rules::native
