"""The rules on results never contradict what running a kernel and its fake shows.

SCHEMACHECK_KERNEL_SEED chooses other pairs.
"""

import itertools
import os
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import harness

torch = harness.require_torch()

from pairs import projects  # noqa: E402
from pairs.spellings import Cpp, Meta, Python, StableAbi  # noqa: E402

SEED = int(os.environ.get("SCHEMACHECK_KERNEL_SEED", "2026"))
COUNTS = {(Python, Python): 200, (Cpp, Python): 80, (Cpp, Meta): 40, (StableAbi, Python): 20}
PAIRS = projects.generate(SEED, COUNTS)
INPUTS = list(projects.inputs(SEED, 120))
RUNS = {}  # by pair, the rules that each call breaks


def setUpModule():
    with tempfile.TemporaryDirectory() as folder:
        projects.load(PAIRS, Path(folder))
    # This comes first, since a fake that a test registers would then run on the meta tensors.
    for pair in PAIRS:
        runs = (projects.differences(pair, one) for one in INPUTS if pair.takes(one))
        RUNS[pair.name] = [run for run in runs if run is not None]


class Results(harness.FolderTest):
    def write_project(self, **options):
        for name, text in zip(("ops.py", "ops.cpp"), projects.sources(PAIRS, "lab", **options)):
            self.write(name, text)

    def test_warnings(self):
        self.write_project()
        warnings = defaultdict(dict)
        for one in self.json()["diagnostics"]:
            if one["severity"] != "note":
                name = re.search(r"`lab::(op\d+)`", one["message"])[1]
                warnings[name][one["code"]] = one["message"]
        false, missed, differing = [], defaultdict(list), defaultdict(int)
        for pair in PAIRS:
            runs = RUNS[pair.name]
            self.assertTrue(runs and (pair.is_spoilt or not any(runs)), f"{runs}\n{pair}")
            said = warnings[pair.name]
            false += [f"{said[code]}\n{pair}" for code in said.keys() - set().union(*runs)]
            if all(runs):
                differing[pair.writers["kernel"] is Python] += 1
                missed[pair.writers["kernel"] is Python] += [str(pair)] * (not said)
        self.assertFalse(len(false), min(false, key=len, default=""))
        for is_python in (True, False):
            self.assertGreater(differing[is_python], 25)
            shortest = min(missed[is_python], key=len, default="")
            self.assertLessEqual(len(missed[is_python]), differing[is_python] / 10, shortest)

    def test_suggested_fakes(self):
        self.write_project(sides=["kernel"])
        fakes = {one["name"]: one["suggested_fake"] for one in self.json("show")["operators"]}
        self.assertGreater(sum(map(bool, fakes.values())), 0.8 * len(PAIRS))
        real = [arguments for arguments in INPUTS if not arguments[0].is_meta]
        for at, pair in enumerate(PAIRS):
            if not (fake := fakes[f"lab::{pair.name}"]):
                continue
            name = f"{pair.name}_kernel"
            exec(fake.replace(f"lab::{pair.name}", f"direct::{name}"), {"torch": torch})
            accepted = (one for one in real[at % 50 :] if projects.accepts(pair, one))
            for arguments in itertools.islice(accepted, 2):
                with self.subTest(f"{pair.texts['kernel']}\n{fake}"):
                    operator = pair.functions["kernel"].default
                    torch.library.opcheck(operator, arguments, test_utils="test_faketensor")


harness.main()
