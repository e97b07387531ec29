#pragma once

#include "registration/library.hpp"
#include "semantic/python/importers.hpp"

/// The names of the semantic layer that all of this folder uses.
namespace schemacheck::registration::python {

using semantic::python::Assignment;
using semantic::python::FileIndex;
using semantic::python::holds;
using semantic::python::Importer;
using semantic::python::Importers;
using semantic::python::is_builtin;
using semantic::python::is_one_of;
using semantic::python::Kind;
using semantic::python::last_name;
using semantic::python::max_reaching;
using semantic::python::Module;
using semantic::python::Modules;
using semantic::python::Names;
using semantic::python::Scope;
using semantic::python::Symbol;
using semantic::python::Symbols;
using semantic::python::Syntax;
using semantic::python::Word;
using semantic::python::word_of;
using semantic::python::Words;

}  // namespace schemacheck::registration::python
