#pragma once

#include <version>

/// Marks what the shared library exports. Everything else is hidden.
#define SCHEMACHECK_API __attribute__((visibility("default")))

// The standard library's ABI is part of the mangled name of the main types, so a program built
// for another ABI fails to link instead of corrupting strings and vectors at run time.
#if defined(_LIBCPP_VERSION)
#define SCHEMACHECK_ABI_TAG __attribute__((abi_tag("libcxx")))
#elif defined(_GLIBCXX_DEBUG)
#define SCHEMACHECK_ABI_TAG __attribute__((abi_tag("libstdcxx_debug")))
#elif defined(_GLIBCXX_USE_CXX11_ABI) && !_GLIBCXX_USE_CXX11_ABI
#define SCHEMACHECK_ABI_TAG __attribute__((abi_tag("libstdcxx_old")))
#else
#define SCHEMACHECK_ABI_TAG __attribute__((abi_tag("libstdcxx")))
#endif
