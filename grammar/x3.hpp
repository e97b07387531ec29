#pragma once

// Boost 1.74 otherwise constructs `boost::none` in a dynamic initialiser.
#define BOOST_OPTIONAL_USE_SINGLETON_DEFINITION_OF_NONE

#include <boost/spirit/home/x3.hpp>
