/* What the C programs of this folder share. */
#include <assert.h>
#include <string.h>

#include <schemacheck/schemacheck.h>

#define OK(call) assert(schemacheck_##call == SCHEMACHECK_OK)
#define INVALID(call) assert(schemacheck_##call == SCHEMACHECK_INVALID_ARGUMENT)
#define NULL_ERROR(call) assert(schemacheck_##call == SCHEMACHECK_NULL_ARGUMENT)
#define IS(view, text) ((view).size == strlen(text) && memcmp((view).data, text, (view).size) == 0)
