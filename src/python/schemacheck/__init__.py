"""Parses, validates and compares PyTorch operator schemas, with no PyTorch installed.

Attributes have the names and meanings of the command's JSON keys. Keywords are its settings, with
`_` for `-`.
"""

from ._arguments import Alias, Argument, Span, Type
from ._calls import Binding, CallMismatch, bind_call
from ._compatibility import (
    Comparison,
    OperatorDiff,
    Registry,
    compare,
    is_backward_compatible,
    is_forward_compatible,
)
from ._core import version as __version__
from ._diagnostics import (
    Change,
    Diagnostic,
    Edit,
    Fix,
    LineColumn,
    Place,
    Related,
    Rule,
    SchemaError,
    apply_fix,
    locate,
    render,
    rules,
)
from ._infer import infer_schema
from ._parts import ArgumentParts, SchemaParts, parts_of
from ._profiles import (
    ArgumentProfile,
    BoundFunction,
    OperatorProfile,
    Position,
    Reason,
    ResultProfile,
    ShowReport,
    SkippedDefinition,
    TensorProfile,
)
from ._projects import check, diff, fix, show, snapshot
from ._reports import CheckError, DiffReport, FileChange, PlacedSchema, Report
from ._schema import Schema, parse, validate

__all__ = [
    "Alias", "Argument", "ArgumentParts", "ArgumentProfile", "Binding", "BoundFunction",
    "CallMismatch", "Change", "CheckError", "Comparison", "Diagnostic", "DiffReport", "Edit",
    "FileChange", "Fix", "LineColumn", "OperatorDiff", "OperatorProfile", "Place", "PlacedSchema",
    "Position", "Reason", "Registry", "Related", "Report", "ResultProfile", "Rule", "Schema",
    "SchemaError", "SchemaParts", "ShowReport", "SkippedDefinition", "Span", "TensorProfile",
    "Type", "__version__",
    "apply_fix", "bind_call", "check", "compare", "diff", "fix", "infer_schema",
    "is_backward_compatible", "is_forward_compatible", "locate", "parse", "parts_of", "render",
    "rules", "show", "snapshot", "validate",
]  # fmt: skip
