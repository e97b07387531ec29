"""Whole projects. Each function lets other threads run, and raises `CheckError` if it cannot do
its job: for a bad setting, or a file that cannot be read.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from . import _core
from ._profiles import ShowReport
from ._reports import CheckError, DiffReport, Report
from ._settings import Dialect, Path, Setting, encode, encode_path, flags_of

Paths: TypeAlias = Path | Iterable[Path]
Texts: TypeAlias = Mapping[str, str | bytes]


def _checker(dialect: Dialect | None, settings: dict[str, Setting]) -> _core.Checker:
    config, isolated = settings.pop("config", None) or "", settings.pop("isolated", False)
    if not isinstance(config, str | os.PathLike):
        raise TypeError(f"`config` must be a path, not {type(config).__name__}")
    return _core.checker(
        flags_of({"dialect": dialect, **settings}), encode_path(config), bool(isolated)
    )


def _files(paths: Paths | None, texts: Texts | None = None) -> _core._Files:
    if paths is None:
        paths = ["."] if texts is None else []
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    contents = {
        encode_path(path): text if isinstance(text, bytes) else encode(text)
        for path, text in (texts or {}).items()
    }
    return [encode_path(path) for path in named], contents


def check(
    paths: Paths | None = None,
    *,
    texts: Texts | None = None,
    dialect: Dialect | None = None,
    **settings: Setting,
) -> Report:
    """Checks files and folders, by default the current one, as `schemacheck check` does.

    `texts` has contents by path. Each stands in for the file with that name, or is a file of its
    own. The nearest settings file applies, unless `config` names one or `isolated` is true.
    """
    return Report(_checker(dialect, settings).check(_files(paths, texts)))


def fix(
    paths: Paths | None = None,
    *,
    texts: Texts | None = None,
    dialect: Dialect | None = None,
    **settings: Setting,
) -> Report:
    """As `check`, after applying the fixes in memory. Only `report.changes[i].write()` writes."""
    return Report(_checker(dialect, settings).fix(_files(paths, texts)))


def show(
    paths: Paths | None = None,
    *,
    patterns: str | Iterable[str] = (),
    texts: Texts | None = None,
    dialect: Dialect | None = None,
    **settings: Setting,
) -> ShowReport:
    """All that is known about the operators that match a pattern, by default all of them.

    A pattern that matches nothing raises `CheckError`.
    """
    chosen = [encode(one) for one in ([patterns] if isinstance(patterns, str) else patterns)]
    return ShowReport(_checker(dialect, settings).show(_files(paths, texts), chosen))


def snapshot(
    paths: Paths | None = None,
    *,
    texts: Texts | None = None,
    dialect: Dialect | None = None,
    **settings: Setting,
) -> str:
    """What `schemacheck list` prints. A schema that does not parse raises `CheckError`."""
    report = _checker(dialect, settings).list(_files(paths, texts))
    if not report.passed():
        raise CheckError([str(one) for one in Report(report).diagnostics])
    return report.render(0, False)


def diff(
    old: Paths | Texts | None = None,
    new: Paths | Texts | None = None,
    *,
    against: str | None = None,
    forward: bool = False,
    dialect: Dialect | None = None,
    **settings: Setting,
) -> DiffReport:
    """Compares two versions, each given as paths or as contents by path.

    `diff(paths, against="main")` takes the old version of the paths from git. With `forward`, a
    change also breaks if callers of the new version could fail on the old.
    """
    checker = _checker(dialect, settings)
    versions = [
        _files(None, side) if isinstance(side, Mapping) else _files(side) for side in (old, new)
    ]
    if against is None and old is not None and new is not None:
        return DiffReport(checker.diff(versions[0], versions[1], bool(forward)))
    if against is None or new is not None or isinstance(old, Mapping):
        raise TypeError("`diff` takes `old` and `new`, or paths and `against`")
    return DiffReport(checker.diff_against(encode_path(against), versions[0][0], bool(forward)))
