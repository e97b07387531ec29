"""Parses, validates and compares PyTorch operator schemas, with no PyTorch installed.

Attributes have the names and meanings of the command's JSON keys. Keywords are its settings, with
`_` for `-`.
"""

from ._core import version as __version__
from ._diagnostics import Change, Diagnostic, Edit, Fix, Place, Related, Rule, SchemaError, rules
from ._parts import ArgumentParts, SchemaParts, infer_schema, parts_of
from ._projects import check, diff, fix, snapshot
from ._reports import CheckError, DiffReport, FileChange, OperatorDiff, PlacedSchema, Report
from ._schema import Argument, Schema, compare, parse, validate

__all__ = [
    "Argument",
    "ArgumentParts",
    "Change",
    "CheckError",
    "Diagnostic",
    "DiffReport",
    "Edit",
    "FileChange",
    "Fix",
    "OperatorDiff",
    "Place",
    "PlacedSchema",
    "Related",
    "Report",
    "Rule",
    "Schema",
    "SchemaError",
    "SchemaParts",
    "__version__",
    "check",
    "compare",
    "diff",
    "fix",
    "infer_schema",
    "parse",
    "parts_of",
    "rules",
    "snapshot",
    "validate",
]
