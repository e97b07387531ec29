"""`bind_call` against real `torch.ops` calls. SCHEMACHECK_CASES sets the number of operators."""

import os
import random
import subprocess
import sys
import unittest

import harness

torch = harness.require_torch()

DRIVER = harness.BUILD_DIR / "tests/compatibility/bind_driver"
LIBRARY = torch.library.Library("binding", "FRAGMENT")
# Each type with a default that it can have.
PARAMETERS = {
    "Tensor": None, "Tensor?": "None", "Tensor[]": None, "int": "7", "int?": "None", "SymInt": "7",
    "float": "0.5", "bool": "True", "complex": None, "Scalar": "7", "str": '"x"', "Device": None,
    "ScalarType": "long", "Layout?": "None", "Generator?": "None", "int[]": "[7]", "int[2]": "7",
    "int[2]?": "None", "SymInt[2]": "7", "float[]": "[0.5]", "float[2]": None, "bool[2]": None,
    "Scalar[]": None, "(int, str)": None, "Dict(str, float)": None, "Union(int, str)": None,
}  # fmt: skip
VALUES = {
    "Tensor": torch.ones(3), "int": 1, "float": 1.5, "bool": True, "complex": 2j, "str": "cpu",
    "None": None, "ScalarType": torch.float32, "Layout": torch.strided,
    "Device": torch.device("cpu"), "Generator": torch.Generator(), "int[]": [1, 2],
    "float[]": [1.5, 2.5], "Tensor[]": [torch.ones(3)] * 2, "(int, int)": (1, 2),
    "(int, str)": (1, "a"), "Dict(str, int)": {"a": 1},
}  # fmt: skip


def random_parameters(rng):
    """Each as (type, name, default), and the index of the first keyword-only one."""
    count = rng.randrange(5)
    star, first_default = rng.randint(0, count + 2), rng.randint(0, count)
    parameters = []
    for index, name in enumerate(rng.sample("abcde", count)):
        kinds = [kind for kind, value in PARAMETERS.items() if value or index < first_default]
        kind = rng.choice(kinds)
        parameters.append((kind, name, PARAMETERS[kind] if index >= first_default else None))
    return parameters, star


def signature(parameters, star):
    items = [f"{kind} {name}" + (f"={value}" if value else "") for kind, name, value in parameters]
    if star < len(items):
        items.insert(star, "*")
    return f"({', '.join(items)}) -> str"


def random_call(rng, parameters, star):
    """Mostly what the schema asks for, as (keyword, type) with the positional ones first."""
    by_position = rng.randint(0, min(len(parameters), star + (rng.random() < 0.2)))
    call = []
    for index, (kind, name, default) in enumerate(parameters):
        plain = kind.replace("Sym", "").replace("2", "").replace("Int", "int").rstrip("?")
        given = plain if plain in VALUES and rng.random() < 0.7 else rng.choice(list(VALUES))
        if rng.random() > (0.4 if default else 0.05):
            call.append(("" if index < by_position else name, given))
    extra = rng.choice(["", *"abcde"])
    if rng.random() < 0.15 and not (extra and extra in dict(call)):
        call.append((extra, "int"))
    return sorted(call, key=lambda argument: argument[0] != "")


def real_answer(packet, call):
    """What the driver should print, from a real call and the schema of the kernel that ran."""
    positional = [VALUES[kind] for keyword, kind in call if not keyword]
    try:
        overload = packet(*positional, **{key: VALUES[kind] for key, kind in call if key})
    except (RuntimeError, TypeError) as error:
        # An overload that gets a defaulted argument twice trips an assertion, ending the search.
        return None if "!argument.default_value() INTERNAL ASSERT" in str(error) else "refused"
    keywords = [keyword for keyword, _ in call]
    sources = [
        index if index < len(positional) else keywords.index(a.name) if a.name in keywords else None
        for index, a in enumerate(getattr(packet, overload)._schema.arguments)
    ]
    return " ".join([overload, *("default" if s is None else str(s) for s in sources)])


class BindingTest(unittest.TestCase):
    def setUp(self):
        self.lines, self.expected, self.set_aside = [], [], 0

    def define(self, name, signatures):
        schemas = [f"{name}.o{index}{text}" for index, text in enumerate(signatures)]
        for index, schema in enumerate(schemas):
            LIBRARY.define(schema)
            kernel = lambda *_, overload=f"o{index}", **__: overload  # noqa: E731
            LIBRARY.impl(f"{name}.o{index}", kernel, "CompositeExplicitAutograd")
        return name, ";".join(schemas)

    def call(self, operator, call):
        name, schemas = operator
        answer = real_answer(getattr(torch.ops.binding, name), call)
        if answer is None:
            self.set_aside += 1
            return
        self.lines.append(schemas + "\t" + ";".join(f"{key}={kind}" for key, kind in call))
        self.expected.append(answer)

    def assert_agreement(self):
        text = "".join(line + "\n" for line in self.lines)
        ours = subprocess.run([DRIVER], input=text, capture_output=True, text=True, check=True)
        answers = ours.stdout.splitlines()
        self.assertEqual(len(answers), len(self.lines))
        wrong = [row for row in zip(self.lines, self.expected, answers) if row[1] != row[2]]
        self.assertEqual(wrong[:10], [])
        refused = self.expected.count("refused")
        print(f"{len(answers)} calls agree, {refused} of them refused; {self.set_aside} set aside")
        self.assertTrue(0.1 < refused / len(answers) < 0.9)

    def test_every_value_for_every_type(self):
        for index, kind in enumerate(PARAMETERS):
            operator = self.define(f"one{index}", [f"({kind} a) -> str"])
            for given in VALUES:
                self.call(operator, [("", given)])
        self.assert_agreement()

    def test_generated_calls_and_overloads(self):
        rng = random.Random(6)
        for index in range(int(os.environ.get("SCHEMACHECK_CASES", "200"))):
            overloads = [random_parameters(rng) for _ in range(rng.randint(1, 3))]
            operator = self.define(f"op{index}", [signature(*one) for one in overloads])
            for _ in range(10):
                self.call(operator, random_call(rng, *rng.choice(overloads)))
        self.assert_agreement()


if __name__ == "__main__":
    status = 0
    try:
        harness.main()
    except SystemExit as stop:
        status = stop.code
    # PyTorch can abort while it takes these operators down again, so it is given no chance to.
    sys.stdout.flush()
    os._exit(status)
