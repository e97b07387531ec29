#include "rules/native/native.hpp"

#include "rules/checks.hpp"

namespace schemacheck::lint {

void check_native(Context& context) {
  const native::NameParts name = native::check_name(context);
  native::check_layout(context);
  bool is_readable = true;
  for (const Range<Argument> slots : {context.arguments, context.returns}) {
    for (const Argument slot : slots) is_readable &= native::check_type(context, slot);
  }
  if (is_readable && !context.has_reported("native-name")) native::check_writes(context, name);
}

}  // namespace schemacheck::lint
