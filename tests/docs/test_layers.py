"""Holds each folder to the "May use" column of docs/architecture.md, and to its namespace."""

import re
import unittest

import harness

SOURCE = harness.ROOT / "src"
ROW = re.compile(r"(?m)^\| `src/(\w+)/` \|[^|]*\|([^|]*)\|$")


def layers():
    """Each folder with those that it may include, in the order of the table."""
    page = (harness.ROOT / "docs/architecture.md").read_text()
    return {folder: set(re.findall(r"`(\w+)`", uses)) for folder, uses in ROW.findall(page)}


def sources():
    files = sorted(SOURCE.rglob("*.[ch]pp"))
    assert files
    return [(file.relative_to(SOURCE), file.read_text()) for file in files]


class LayerTest(unittest.TestCase):
    def test_every_folder_has_a_row(self):
        self.assertEqual(set(layers()), {path.name for path in SOURCE.iterdir() if path.is_dir()})

    def test_a_folder_uses_only_rows_above_it(self):
        above = set()
        for folder, uses in layers().items():
            self.assertLessEqual(uses, above, folder)
            above.add(folder)

    def test_includes_follow_the_table(self):
        allowed = layers()
        stray = [
            (str(path), used)
            for path, text in sources()
            for used in re.findall(r'#include "(\w+)/', text)
            if used in allowed and used not in {path.parts[0], "support", *allowed[path.parts[0]]}
        ]
        self.assertEqual(stray, [])

    def test_a_rule_sees_no_file_token_or_thread(self):
        own = r"support/(snapshot|parallel)|registration/\w+/|project/model"
        hidden = re.compile(f'#include ("({own})|<(thread|fstream)>)')
        rules = [(str(path), text) for path, text in sources() if path.parts[0] == "rules"]
        self.assertEqual([path for path, text in rules if hidden.search(text)], [])

    def test_a_namespace_is_its_folder(self):
        stray = []
        for path, text in sources():
            folder = "::".join(path.parts[:-1])
            for name in re.findall(r"(?m)^namespace schemacheck::([\w:]+) \{", text):
                own = name.removeprefix("detail::")
                if not (own.startswith(folder) or folder.startswith(own) or own == "detail"):
                    stray.append((str(path), name))
        self.assertEqual(stray, [])


if __name__ == "__main__":
    harness.main()
