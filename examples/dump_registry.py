#!/usr/bin/env python3
"""Prints every operator schema that the installed PyTorch has registered, as a schema list.

python dump_registry.py > torch-ops.txt
python dump_registry.py --import torchvision --namespace torchvision > ops.txt
schemacheck --dialect=script ops.txt
"""

import argparse
import contextlib
import importlib
import re
import sys


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("modules", nargs="*", metavar="MODULE", help="the same as --import")
    for flag, name, metavar, text in [
        ("--import", "imports", "MODULE", "import an extension first"),
        ("--load", "libraries", "FILE", "load a shared library first"),
        ("--namespace", "namespaces", "NAME", "print only this namespace"),
    ]:
        parser.add_argument(
            flag, dest=name, action="append", default=[], metavar=metavar, help=f"{text}; repeats"
        )
    return parser.parse_args()


def readable(printed: str) -> str:
    """Rewrites the two annotations that PyTorch prints in a form that it cannot read back."""

    def mend(part: str) -> str:
        part = re.sub(r"\(\$\d+! -> \)", "!", part)
        return re.sub(r"\?(\([^()]*\)|!)\[", r"\1?[", part)

    parts = re.split(r'("(?:[^"\\]|\\.)*")', printed)
    return "".join(part if part.startswith('"') else mend(part) for part in parts)


def main() -> int:
    arguments = read_arguments()
    try:
        # What an extension prints while it loads must not end up in the list.
        with contextlib.redirect_stdout(sys.stderr):
            torch = importlib.import_module("torch")
            for module in arguments.modules + arguments.imports:
                importlib.import_module(module)
            for library in arguments.libraries:
                torch.ops.load_library(library)
    except (ImportError, OSError) as error:
        print(f"dump_registry: {error}", file=sys.stderr)
        return 2
    schemas = {
        readable(str(schema))
        for schema in torch._C._jit_get_all_schemas()
        if not arguments.namespaces or schema.name.partition("::")[0] in arguments.namespaces
    }
    if not schemas:
        print("dump_registry: no operator is registered in that namespace", file=sys.stderr)
        return 2
    print("\n".join(sorted(schemas)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
