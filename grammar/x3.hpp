#pragma once

#include <boost/version.hpp>

// Old versions otherwise construct `boost::none` in a dynamic initialiser.
#if BOOST_VERSION < 108000
#define BOOST_OPTIONAL_USE_SINGLETON_DEFINITION_OF_NONE
#endif

#include <boost/spirit/home/x3.hpp>
