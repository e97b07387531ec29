#!/usr/bin/env python3
"""Runs the fuzz targets of a build, or replays their corpus. docs/fuzzing.md has the details.

Exit status: 0 no failure; 1 a target failed; 2 the campaign could not run.
"""

from __future__ import annotations

import argparse
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import corpus
from target import Outcome, Target


def print_outcomes(outcomes: list[Outcome]) -> None:
    for outcome in outcomes:
        if outcome.failure:
            print(f"--- {outcome.target} failed\n{outcome.failure}\n")
    print(f"{'target':<13}{'executions':>12}{'core seconds':>14}  result")
    for o in outcomes:
        result = "; ".join(filter(None, ["FAILED" if o.failure else "clean", o.remark]))
        print(f"{o.target:<13}{o.executions:>12,}{o.seconds:>14.0f}  {result}")


def save_corpus(targets: list[Target]) -> None:
    packs: dict[str, list[bytes]] = {}
    for target in targets:
        kind = corpus.TARGETS[target.name]
        packs[kind] = target.smallest_corpus(packs.get(kind, corpus.fixed_inputs(kind)))
    for kind, inputs in packs.items():
        corpus.write_pack(kind, inputs)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("targets", nargs="*", metavar="TARGET", help=f"default: {' '.join(corpus.TARGETS)}")
    add("--build", type=Path, required=True, metavar="DIR", help="the CMake build folder")
    add("--seconds", type=positive, default=60, metavar="N", help="for each target (default: 60)")
    add("--runs", type=positive, default=-1, metavar="N", help="stop sooner, after N inputs")
    add("--seed", type=positive, default=0, metavar="N", help="default: a random one")
    add("--jobs", type=positive, default=os.cpu_count(), metavar="N", help="targets at a time")
    add("--registry", type=Path, action="append", default=[], metavar="FILE", help="more schemas")
    add("--work", type=Path, metavar="DIR", help="keeps the corpus (default: BUILD/fuzz/work)")
    add("--replay", action="store_true", help="run the committed inputs once; any build will do")
    add("--save", action="store_true", help="rewrite fuzz/corpus/ from the kept inputs, and stop")
    return parser


def find_targets(parser: argparse.ArgumentParser, options: argparse.Namespace) -> list[Target]:
    build = options.build.resolve()
    cache = build / "CMakeCache.txt"
    for path in [cache, *options.registry]:
        if not path.is_file():
            parser.error(f"there is no file {path}")
    settings = cache.read_text(encoding="utf-8")
    has_engine = re.search(r"^SCHEMACHECK_BUILD_FUZZERS:\w+=(?i:on|1|true|yes)$", settings, re.M)
    if not has_engine and not options.replay:
        parser.error(f"{build} can only --replay; configure it with -DSCHEMACHECK_BUILD_FUZZERS=ON")
    has_torch = re.search(r"^SCHEMACHECK_TORCH_PREFIX:\w+=.", settings, re.M)
    work = (options.work or build / "fuzz" / "work").resolve()
    targets = []
    for name in dict.fromkeys(options.targets or corpus.TARGETS):
        program = build / "fuzz" / f"fuzz_{name}"
        if name not in corpus.TARGETS:
            parser.error(f"unknown target {name}; choose from {' '.join(corpus.TARGETS)}")
        elif name == "differential" and not has_torch:
            print("differential: skipped, as the build has no PyTorch (SCHEMACHECK_TORCH_PREFIX)")
        elif not program.is_file():
            parser.error(f"there is no {program}; build the target `fuzzers`")
        else:
            targets.append(Target(name, program, work / name, options.registry))
    if not targets:
        parser.error("no target can run")
    return targets


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    targets = find_targets(parser, options)
    if options.save:
        save_corpus(targets)
        return 0

    def run(target: Target) -> Outcome:
        if options.replay:
            return target.replay()
        return target.fuzz(options.seconds, options.runs, options.seed)

    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = list(pool.map(run, targets))
    print_outcomes(outcomes)
    return 1 if any(outcome.failure for outcome in outcomes) else 0


if __name__ == "__main__":
    sys.exit(main())
