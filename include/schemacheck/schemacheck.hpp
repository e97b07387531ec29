#pragma once

#include <schemacheck/call.hpp>
#include <schemacheck/compatibility.hpp>
#include <schemacheck/diagnostic.hpp>
#include <schemacheck/display.hpp>
#include <schemacheck/format.hpp>
#include <schemacheck/formatter.hpp>
#include <schemacheck/options.hpp>
#include <schemacheck/parse.hpp>
#include <schemacheck/parts.hpp>
#include <schemacheck/registry.hpp>
#include <schemacheck/rules.hpp>
#include <schemacheck/schema.hpp>
#include <schemacheck/validate.hpp>
