"""What the command says of generated operators, and whether their runs bear it out."""

import collections
import re
from dataclasses import dataclass, field

import harness


@dataclass
class Facts:
    """Sets of arguments. Only a claim can say that one is read."""

    written: set = field(default_factory=set)
    returned: set = field(default_factory=set)
    read: set = field(default_factory=set)


def schemas(number, tensors, rest="", result="()"):
    """Two operators for one kernel: the plain one shows writes, and the marked one reads.

    `out` is always written, since a mark that alone keeps a call is not called needless.
    """
    for name, mark in (("plain", ""), ("marked", "!")):
        arguments = ", ".join(f"Tensor{mark} {tensor}" for tensor in tensors)
        yield f"{name}{number}", f"(Tensor! out, {arguments}{rest}) -> {result}"


def python_registration(number, *signature):
    return "".join(
        f'lib.define("{name}{schema}")\nlib.impl("{name}", kernel{number}, "CPU")\n'
        for name, schema in schemas(number, *signature)
    )


def cpp_registration(number, *signature):
    return "".join(
        f'  m.def("{name}{schema}");\n  m.impl("{name}", c10::kCPU, &kernel{number});\n'
        for name, schema in schemas(number, *signature)
    )


def claims(folder):
    """The warnings in the folder, by the number of the kernel."""
    kinds = {"unmarked-write": "written", "needless-write": "read", "undeclared-alias": "returned"}
    found = collections.defaultdict(Facts)
    for finding in harness.run_json(".", "--select=" + ",".join(kinds), cwd=folder)["diagnostics"]:
        assert finding["code"] in kinds, finding
        if finding["severity"] != "note":
            number, argument = re.search(r"::\D+(\d+)`.*?`(\w+)`", finding["message"]).groups()
            getattr(found[int(number)], kinds[finding["code"]]).add(argument)
    return found


def contradictions(claimed, seen):
    return [
        *(f"no run writes `{name}`" for name in sorted(claimed.written - seen.written)),
        *(f"a run writes `{name}`" for name in sorted(claimed.read & seen.written)),
        *(f"no run returns `{name}`" for name in sorted(claimed.returned - seen.returned)),
    ]
