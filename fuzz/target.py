"""Runs one fuzz target, and reads its log."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import corpus

LONGEST_INPUT = {
    "schemas": 400,
    "sources": 3000,
    "project": 2500,
    "python": 300,
    "cpp": 300,
    "bodies": 300,
    "results": 400,
    "models": 300,
    "settings": 600,
    "baseline": 800,
    "server": 2000,
    "diff": 1200,
}
SECONDS_FOR_ONE_INPUT = 20
SECONDS_TO_SHRINK_FURTHER = 3
# A short stack for each allocation and a small quarantine are faster. A replay of
# the failure by hand has ASan's full settings.
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "malloc_context_size=4:quarantine_size_mb=16:handle_abort=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


@dataclass
class Outcome:
    target: str
    executions: int
    seconds: float  # of processor time
    remark: str
    failure: str = ""  # the report, if it failed


@dataclass
class Target:
    name: str
    program: Path
    folder: Path  # holds corpus/, failures/ and the log between runs
    registries: list[Path]

    def run(self, *arguments: object) -> tuple[int, str, float]:
        """The exit status, the log and the processor seconds."""
        self.folder.mkdir(parents=True, exist_ok=True)
        log = self.folder / "log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [self.program, *map(str, arguments)],
                stdout=output,
                stderr=output,
                cwd=self.folder,
                env={**SANITIZER_OPTIONS, **os.environ},
            )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        text = log.read_text(encoding="utf-8", errors="replace")
        return process.returncode, text, usage.ru_utime + usage.ru_stime

    def replay(self) -> Outcome:
        with tempfile.TemporaryDirectory() as scratch:
            corpus.write_inputs(Path(scratch), corpus.seeds(self.name, self.registries))
            files = sorted(Path(scratch).iterdir())
            status, log, spent = self.run(*files)
            run = re.findall(r"^Running: (.*)$", log, re.MULTILINE)
            outcome = Outcome(self.name, len(run), spent, remark_on(log))
            if status != 0 or len(run) != len(files):
                culprit = self.folder / "failures" / "replayed"
                culprit.parent.mkdir(exist_ok=True)
                culprit.write_bytes(Path(run[-1]).read_bytes() if run else b"")
                outcome.failure = self.report(log, culprit)
        return outcome

    def fuzz(self, seconds: int, runs: int, seed: int) -> Outcome:
        kept, failures = self.folder / "corpus", self.folder / "failures"
        corpus.write_inputs(kept, corpus.seeds(self.name, []))
        failures.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory() as seeds:
            corpus.write_inputs(Path(seeds), corpus.seeds(self.name, self.registries))
            status, log, spent = self.run(
                kept,
                seeds,
                f"-dict={corpus.ROOT / 'fuzz' / 'words.dict'}",
                f"-max_len={LONGEST_INPUT[corpus.TARGETS[self.name]]}",
                f"-max_total_time={seconds}",
                f"-runs={runs}",
                f"-seed={seed}",
                f"-timeout={SECONDS_FOR_ONE_INPUT}",
                f"-artifact_prefix={failures}/",
                "-print_final_stats=1",
                "-reload=0",
                # With either of these on, libFuzzer 14 spends most of the time on its own books.
                "-entropic=0",
                "-print_funcs=0",
                # Counts of edges would reward the bodies that only use up the analysis's steps.
                f"-use_counters={int(self.name not in ('bodies', 'results'))}",
                # libtorch's hidden leaks would start a search after each input. Ours show at exit.
                f"-detect_leaks={int(self.name != 'differential')}",
                # They also add up, to about 400 MB for each million inputs.
                f"-rss_limit_mb={8192 if self.name == 'differential' else 2048}",
                "-malloc_limit_mb=2048",
            )
        executions = re.search(r"number_of_executed_units: (\d+)", log)
        count = int(executions[1]) if executions else 0
        outcome = Outcome(self.name, count, spent, remark_on(log))
        if status != 0 or count == 0:
            written = re.search(r"Test unit written to (.*)", log)
            outcome.failure = self.report(log, self.minimise(Path(written[1])) if written else None)
        return outcome

    def smallest_corpus(self, start: list[bytes]) -> list[bytes]:
        """`start`, and the fewest and shortest kept inputs that reach every other edge found."""
        with tempfile.TemporaryDirectory() as merged:
            corpus.write_inputs(Path(merged), start)
            status, log, _ = self.run("-merge=1", "-use_counters=0", merged, self.folder / "corpus")
            if status != 0:
                raise SystemExit(log)
            return [path.read_bytes() for path in Path(merged).iterdir()]

    def minimise(self, failure: Path) -> Path:
        if not failure.name.startswith("crash-"):  # a leak or a time-out is kept as it is
            return failure
        smallest = failure.with_suffix(".min")
        command = [
            str(self.program),
            "-minimize_crash=1",
            f"-max_total_time={SECONDS_TO_SHRINK_FURTHER}",
            f"-exact_artifact_path={smallest}",
            str(failure),
        ]
        # Symbolising each smaller crash would take most of the time.
        quick = {**os.environ, "ASAN_OPTIONS": "symbolize=0:handle_abort=1"}
        subprocess.run(command, capture_output=True, env=quick, cwd=self.folder, check=False)
        # After some of ASan's reports, libFuzzer writes an empty file.
        replay = [self.program, smallest]
        again = subprocess.run(replay, capture_output=True, env=quick, cwd=self.folder, check=False)
        return smallest if smallest.exists() and again.returncode != 0 else failure

    def report(self, log: str, culprit: Path | None) -> str:
        start = re.search(r"^(property failed|.*(ERROR:|runtime error:|Assertion))", log, re.M)
        lines = log[start.start() :].splitlines()[:16] if start else log.splitlines()[-16:]
        lines.append(f"log:    {self.folder / 'log'}")
        if culprit:
            lines.append(f"input:  {corpus.pack(culprit.read_bytes())}")
            lines.append(f"replay: {shlex.join([str(self.program), str(culprit)])}")
            pack = f"fuzz/corpus/{corpus.TARGETS[self.name]}.failures"
            lines.append(f"Once it is mended, add the input as a line of {pack}.")
        return "\n".join(lines)


def remark_on(log: str) -> str:
    tally = re.search(r"^tally: (.*)", log, re.MULTILINE)
    edges = re.findall(r" cov: (\d+)", log)
    return "; ".join(([f"{edges[-1]} edges"] if edges else []) + ([tally[1]] if tally else []))
