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
from typing import Any

PRINTED_DEFAULT = r'"(?:[^"\\]|\\.)*"|\[[^\]]*\]|[^,)]+'
CONSTANTS = {0: "strided", 1: "Mean", 4: "long", 6: "float", 9: "complex"}
ESCAPES = {code: f"\\{code:03o}" for code in [*range(32), 127]}
ESCAPES.update({ord(c): "\\" + letter for c, letter in zip("\\'\"\a\b\f\n\t\v", "\\'\"abfntv")})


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


def readable_types(printed: str) -> str:
    """Mends `Tensor($0! -> )`, `Tensor?(a!)[]`, a wrapped size, `(*|a)` and a union's commas."""
    printed = re.sub(r"\(\$\d+! -> \)", "!", printed)
    printed = re.sub(r"\?(\([^()]*\)|!)\[", r"\1?[", printed)
    printed = re.sub(r"\[(-\d+)\]", lambda size: f"[{int(size[1]) % 2**32}]", printed)
    printed = re.sub(r"\*\|([\w|]+)", r"\1|*", printed)
    if "Union(" in printed:
        printed = re.sub(r"(?<=[\w\])?])Scalar\)(?!\w)", ", Scalar)", printed)
    return printed.replace("Union(, ", "Union(")


def readable_default(value: object, size: "int | None", printed: str) -> str:
    if isinstance(value, list):
        # PyTorch prints equal integers as one, even where no size says how many there are.
        if not printed.startswith("["):
            return printed if size == len(value) else str(value)
        items = zip(value, printed[1:-1].split(", "))
        return f"[{', '.join(readable_default(item, None, text) for item, text in items)}]"
    if isinstance(value, float) and 0 < abs(value) < sys.float_info.min:
        return value.hex()  # in decimal, so small a number is out of range
    if isinstance(value, complex):
        return f"{value.imag!r}j"
    if isinstance(value, str) or type(value).__name__ == "device":
        return f'"{str(value).translate(ESCAPES)}"'
    return printed


def readable(schema: Any) -> str:
    """`str(schema)`, with the parts mended that PyTorch's parser would refuse or misread."""
    rest, pieces = str(schema), []
    for argument in schema.arguments:
        if not argument.has_default_value():
            continue
        types, name, rest = rest.partition(f" {argument.name}=")
        value = argument.default_value
        if isinstance(value, str) and str(argument.type) not in ("str", "Optional[str]"):
            printed = value  # it has no quotes there
        else:
            printed = re.split(f"({PRINTED_DEFAULT})", rest, maxsplit=1)[1]
        default = readable_default(value, argument.N, printed)
        if type(value) is int and str(argument.type) in ("float", "complex"):
            default = CONSTANTS.get(value, default)  # digits would be read as that type
        pieces += [readable_types(types), name, default]
        rest = rest[len(printed) :]
    return "".join([*pieces, readable_types(rest)])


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
        readable(schema)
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
