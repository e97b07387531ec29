"""Verdicts on writes and aliases never contradict what running the kernels shows.

SCHEMACHECK_KERNEL_SEED chooses other kernels.
"""

import os

import harness

harness.require_torch()

from kernels import claims, cpp, grammar, python  # noqa: E402

SEED = int(os.environ.get("SCHEMACHECK_KERNEL_SEED", "2026"))
KERNELS = 300
DEPTH = 2


class Writes(harness.FolderTest):
    def judge(self, language):
        """Fails at a contradiction. Gives the claims and the runs of the kernels."""
        kernels = language.run(self.folder, SEED, KERNELS, DEPTH)
        claimed = claims.claims(self.folder)
        wrong = [
            f"{fault} in\n{text}"
            for number, (text, seen) in enumerate(kernels)
            for fault in claims.contradictions(claimed[number], seen)
        ]
        self.assertFalse(len(wrong), min(wrong, key=len, default=""))
        # A jump backwards is not followed.
        return [
            (claimed[number], seen)
            for number, (text, seen) in enumerate(kernels)
            if "goto again" not in text
        ]

    def assert_few_unknown(self, results, kind, share):
        """Silence would contradict nothing."""
        for _, seen in results:
            seen.read = set(grammar.TENSORS) - seen.written
        found = sum(len(getattr(claimed, kind)) for claimed, _ in results)
        true = sum(len(getattr(seen, kind)) for _, seen in results)
        self.assertGreater(true, KERNELS / 3, kind)
        self.assertGreater(found, (1 - share) * true, kind)

    def test_python(self):
        results = self.judge(python)
        for kind in ("written", "read", "returned"):
            self.assert_few_unknown(results, kind, 0.1)

    def test_cpp(self):
        results = self.judge(cpp)
        for kind in ("written", "read"):
            self.assert_few_unknown(results, kind, 0.1)


harness.main()
