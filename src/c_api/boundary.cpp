#include "c_api/boundary.hpp"

namespace schemacheck::c_api {

schemacheck_string copy_to_c(std::string_view text) {
  char* const data = new char[text.size() + 1];
  data[text.copy(data, text.size())] = '\0';
  return {data, text.size()};
}

}  // namespace schemacheck::c_api

void schemacheck_string_free(schemacheck_string* string) {
  if (string == nullptr) return;
  delete[] string->data;
  *string = {};
}

const char* schemacheck_status_message(int status) {
  switch (status) {
    case SCHEMACHECK_OK: return "no error";
    case SCHEMACHECK_REFUSED: return "the text is not a schema";
    case SCHEMACHECK_NULL_ARGUMENT: return "an argument is null";
    case SCHEMACHECK_INVALID_ARGUMENT: return "an index, constant or name is not valid";
    case SCHEMACHECK_OUT_OF_MEMORY: return "out of memory";
    case SCHEMACHECK_INTERNAL_ERROR: return "internal error";
    default: return "unknown status";
  }
}

const char* schemacheck_version() { return SCHEMACHECK_VERSION; }
