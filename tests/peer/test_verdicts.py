"""`diff`'s two PyTorch verdicts against its own. SCHEMACHECK_CASES sets the number of pairs."""

import collections
import copy
import os
import random

import harness

torch = harness.require_torch()

# Each type, with `{}` where an annotation can go, and the defaults that it can have.
TYPES = {
    "Tensor{}": ["None"], "Tensor{}?": ["None"], "Tensor{}[]": [], "Tensor?[]{}": [],
    "int{}": ["0", "1", "Mean", "True"], "SymInt": ["0", "1"], "ScalarType": ["long", "4"],
    "Layout": ["strided"], "int?": ["None", "1"], "float": ["1", "1.0", "0.", "-0."],
    "float?": ["None", "1", "1.0"], "bool": ["True", "1"], "complex": ["1j", "2j"],
    "Scalar": ["1", "1.0", "1j"], "Scalar?": ["None", "1"], "str": ['"a"', "'a'", '"b"'],
    "Device": ['"cpu"', '"cuda:0"', '"cuda"'], "int[]": ["[]", "[1, 1]"], "int[2]": ["1", "[1, 1]"],
    "SymInt[2]": ["1", "[]"], "int[3]": ["1"], "int[2]?": ["None", "1"],
    "float[]": ["[]", "[1, 1]"], "bool[2]": ["True"], "Any": [], "Any?": ["None"], "None": [],
    "t{}": [], "u": [], "t[]": [],
    "t?": ["None"], "(int, str)": [], "(Scalar, str?)": [], "Future(int)": [], "Future(Scalar)": [],
    "RRef(int)": [], "RRef(Scalar)": [], "Dict(str, int)": [], "Dict(str, Scalar)": [],
    "Union(int, str)": [], "Union(int, str)?": ["None"], "Union(int, str, None)": [],
    "Union(Scalar, str)": [], "SymBool": [],
}  # fmt: skip
ALIASES = ["", "", "", "(a)", "(b)", "(a!)", "(b!)", "!", "(a|b)", "(b|a)", "(a -> *)", "(*)"]


def random_item(rng, is_out=False):
    kind = "Tensor{}" if is_out else rng.choice(list(TYPES))
    return {
        "type": kind,
        "alias": "(a!)" if is_out else rng.choice(ALIASES),
        "name": rng.choice("abcdefghijklmnop"),
        "default": rng.choice([*TYPES[kind], None]),
    }


def random_schema(rng):
    arguments = [random_item(rng) for _ in range(rng.randrange(5))]
    star = rng.randint(0, len(arguments))
    arguments += [random_item(rng, is_out=True) for _ in range(rng.choice([0, 0, 1, 2]))]
    returns = [random_item(rng) for _ in range(rng.randrange(3))]
    return {"arguments": arguments, "star": star, "returns": returns, "dots": rng.random() < 0.02}


def mutate(rng, schema):
    items = schema["returns" if rng.random() < 0.2 else "arguments"]
    step = rng.choice(
        ["remove", "swap", "star", "alias", "name", *["insert", "type", "default"] * 2]
    )
    at = rng.randrange(len(items)) if items else None
    if step == "insert" or at is None:
        at = rng.choice([len(items), rng.randint(0, len(items))])
        items.insert(at, random_item(rng, is_out=rng.random() < 0.2))
    elif step == "remove":
        del items[at]
    elif step == "swap":
        items[at], items[at - 1] = items[at - 1], items[at]
    elif step == "star":
        schema["star"] = rng.randint(0, len(schema["arguments"]))
        schema["dots"] ^= rng.random() < 0.1
    elif step == "default":
        items[at]["default"] = rng.choice([*TYPES[items[at]["type"]], None])
    elif step == "type":  # neighbours in the table are often subtypes
        kinds = list(TYPES)
        nearby = kinds[(kinds.index(items[at]["type"]) + rng.randint(-2, 2)) % len(kinds)]
        items[at]["type"] = rng.choice([nearby, rng.choice(kinds)])
    else:
        items[at][step] = random_item(rng)[step]


def text_of(name, schema):
    def slot(item):
        return item["type"].format(item["alias"])

    arguments = [
        f"{slot(a)} {a['name']}" + (f"={a['default']}" if a["default"] else "")
        for a in schema["arguments"]
    ]
    arguments.insert(schema["star"], "*")
    arguments += ["..."] * schema["dots"]
    returns = [slot(r) + (f" {r['name']}" if r["name"] < "f" else "") for r in schema["returns"]]
    return f"{name}({', '.join(arguments)}) -> ({', '.join(returns)})"


def parsed(text):
    try:
        return torch._C.parse_schema(text)
    except (RuntimeError, ValueError):
        return None


def generated_pairs(count):
    rng = random.Random(6)
    pairs = {}
    while len(pairs) < count:
        name, before = f"lab::op{len(pairs)}", random_schema(rng)
        after = copy.deepcopy(before)
        for _ in range(rng.choice([1, 1, 2, 3])):
            mutate(rng, after)
        pair = text_of(name, before), text_of(name, after)
        if pair[0] != pair[1] and all(parsed(text) is not None for text in pair):
            pairs[name] = pair
    return pairs


def real_verdicts(before, after):
    def verdict(check):
        try:
            return check(parsed(before))
        except IndexError:
            return False

    new = parsed(after)
    forward = verdict(lambda old: new.check_forward_compatible_with(old)[0])
    return verdict(new.is_backward_compatible_with), forward


class VerdictTest(harness.FolderTest):
    def assert_agreement(self, pairs):
        """`pairs` maps each name to its two texts. Gives the count of each pair of verdicts."""
        for index, side in enumerate(["old.txt", "new.txt"]):
            self.write(side, "".join(pair[index] + "\n" for pair in pairs.values()))
        report = self.json("diff", "--dialect=script", "old.txt", "new.txt")
        self.assertEqual(report["diagnostics"], [])
        ours = {o["name"]: (o["torch_backward"], o["torch_forward"]) for o in report["operators"]}
        real = {name: real_verdicts(*pair) for name, pair in pairs.items()}
        # An operator that is not listed is unchanged, so both of PyTorch's checks must pass.
        wrong = [(pairs[n], real[n]) for n in pairs if ours.get(n, (True, True)) != real[n]]
        self.assertEqual(wrong[:10], [])
        counts = collections.Counter(real.values())
        print(f"{len(pairs)} pairs agree, {len(ours)} of them changed: {dict(counts)}")
        return counts

    def test_generated_pairs(self):
        count = int(os.environ.get("SCHEMACHECK_CASES", "2000"))
        counts = self.assert_agreement(generated_pairs(count))
        self.assertEqual(len(counts), 4)

    def test_pytorch_releases(self):
        folder = os.environ.get("SCHEMACHECK_REFERENCE_DATA", "") + "/registries"
        if not os.path.isdir(folder):
            self.skipTest("no reference data; set SCHEMACHECK_REFERENCE_DATA")
        registries = []
        for release in ["2.1.2", "2.4.1", "2.8.0", "2.14.1"]:
            with open(f"{folder}/torch-{release}.txt", encoding="utf-8") as lines:
                texts = [line.strip() for line in lines if parsed(line) is not None]
            registries.append({text.partition("(")[0]: text for text in texts})
        for old, new in zip(registries, registries[1:]):
            counts = self.assert_agreement({n: (old[n], new[n]) for n in old if n in new})
            self.assertGreater(len(counts), 1)


if __name__ == "__main__":
    harness.main()
