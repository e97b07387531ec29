"""Random text from a grammar.

A grammar maps each symbol to its forms, which stand apart by line ends and ` | `. In a form,
`$symbol` is expanded, `#` is a number of its own, and `;;` starts a new line. The forms of
`SYMBOL+` hold further structure, and are left out once the text is deep enough.
"""

import itertools
import random
import re

TENSORS = ("a", "b", "c")
FLAGS = ("p", "q", "r")
INTEGERS = ("n", "m")
SCALARS = "".join([*(f", bool {name}" for name in FLAGS), *(f", int {name}" for name in INTEGERS)])


class Generator(random.Random):
    """A subclass has `GRAMMAR`, and a method `expand_SYMBOL` for what depends on its context."""

    GRAMMAR = {}

    def __init__(self, seed):
        super().__init__(seed)
        self.numbers = itertools.count()
        self.jumps = []

    def expand(self, symbol, depth):
        if special := getattr(self, f"expand_{symbol}", None):
            return special(depth)
        is_deep = f"{symbol}+" in self.GRAMMAR and self.random() < depth / (depth + 1.5)
        forms = re.split(r"\s*\n\s*| \| ", self.GRAMMAR[symbol + "+" * is_deep].strip())
        return self.fill(self.choice(forms), depth - is_deep)

    def fill(self, form, depth):
        form = form.replace("#", str(next(self.numbers))).replace(";;", "\n")
        return re.sub(r"\$(\w+)", lambda found: self.expand(found[1], depth), form)

    def with_jumps(self, jumps, symbol, depth):
        outer, self.jumps = self.jumps, jumps
        text = self.expand(symbol, depth)
        self.jumps = outer
        return text

    def expand_block(self, depth):
        return "\n".join(self.expand("statement", depth) for _ in range(self.choice((1, 1, 2, 3))))

    def expand_jump(self, depth):
        return self.fill(self.choice([*self.jumps, *self.jumps, "$leave"]), 0)

    def expand_argument(self, depth):
        return self.choice(TENSORS)

    def expand_flag(self, depth):
        return self.choice(FLAGS)

    def expand_integer(self, depth):
        return self.choice(INTEGERS)

    def expand_small(self, depth):
        """Runs go past these on each side, so that each comparison can go both ways."""
        return str(self.randrange(3))
