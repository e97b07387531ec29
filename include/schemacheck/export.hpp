#pragma once

#include <version>

#include <schemacheck/version.h>

/// Marks what the shared library exports. Everything else is hidden.
#define SCHEMACHECK_API __attribute__((visibility("default")))

/// The result refers to the object, so Clang warns where it would outlive a temporary one.
#if __has_cpp_attribute(clang::lifetimebound)
#define SCHEMACHECK_BORROWS [[clang::lifetimebound]]
#else
#define SCHEMACHECK_BORROWS
#endif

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
