"""What a function returns, in no language or spelling, and the faults that it can get."""

from dataclasses import dataclass, replace

# A size is a number, "n", a tensor with a dimension, or an operation on two sizes.
LEADING = "leading"  # stands for all the sizes of `x` but the last
DTYPES = ("x", "x", "x", "w", "float32", "float16", "int32", "int64", "uint8", "bool")
CONDITIONS = ("flag", "bias", "wide")


@dataclass(frozen=True)
class Result:
    sizes: tuple
    dtype: str = "x"
    layout: str = "contiguous"  # or "columns", or "like" for that of `x`, or "itself" for `x`
    has_device: bool = True


@dataclass(frozen=True)
class Plan:
    rank: int | None  # of `x`, which has two or more dimensions in any case
    results: tuple  # one, or one for each answer to the condition
    condition: str | None = None
    second: Result | None = None  # makes the function return a pair


def atom(random, rank):
    own = [("x", -1), ("x", 0), *[("x", 1)] * (rank == 3)]
    return random.choice([*own, *own, ("w", 0), ("w", 1), "n"])


def size(random, rank):
    if random.random() < 0.6:
        return atom(random, rank) if random.random() < 0.9 else random.choice([1, 2, 5])
    operation = random.choice(["+", "*", "*", "floor", "ceil", "ceil", "round"])
    is_general = operation in "+*" and random.random() < 0.5
    return (
        operation,
        atom(random, rank),
        atom(random, rank) if is_general else random.choice([2, 4]),
    )


def result(random, rank):
    dtype, kind = random.choice(DTYPES), random.random()
    if kind < 0.15:
        return Result((LEADING, ("x", -1)), dtype, "like")
    sizes = tuple(size(random, rank) for _ in range(random.randint(1, 3)))
    if kind < 0.4:
        return Result((LEADING, *sizes[: random.randint(0, 2)]), dtype)
    return Result(sizes, dtype, "columns" if len(sizes) == 2 and kind > 0.8 else "contiguous")


def plan(random):
    rank = random.choice([2, 2, 3, None])
    condition = random.choice([None, None, None, None, *CONDITIONS])
    results = tuple(result(random, rank) for _ in range(2 if condition else 1))
    if condition and random.random() < 0.3:
        results = (results[0], Result((0,), results[0].dtype))  # a placeholder
    return Plan(rank, results, condition, result(random, rank) if random.random() < 0.2 else None)


def spoilt_result(random, one, rank):
    fault = random.choice(["size", "size", "rank", "rank", "dtype", "dtype", "other"])
    sizes, layout = list(one.sizes), "contiguous" if one.layout == "like" else one.layout
    places = [at for at, held in enumerate(sizes) if held != LEADING]
    if fault == "size" and places:
        at = random.choice(places)
        sizes[at] = random.choice([("+", sizes[at], 1), ("*", sizes[at], 2), size(random, rank)])
        return replace(one, sizes=tuple(sizes), layout=layout)
    if fault == "dtype":
        return replace(one, dtype=random.choice([other for other in DTYPES if other != one.dtype]))
    if fault == "other":
        if one.layout == "like":
            return replace(one, layout="itself" if one.dtype == "x" else layout)
        if len(places) == len(sizes) == 2:
            return replace(one, layout="columns" if layout == "contiguous" else "contiguous")
        return replace(one, has_device=False)
    sizes = sizes[:-1] if len(sizes) > 1 and random.random() < 0.5 else [*sizes, 1]
    return replace(one, sizes=tuple(sizes), layout="contiguous")


def spoilt(random, right):
    """The plan with one fault, which need not show for every input."""
    if right.condition and random.random() < 0.2:
        return replace(
            right, condition=random.choice([c for c in CONDITIONS if c != right.condition])
        )
    if right.second and random.random() < 0.5:
        return replace(right, second=spoilt_result(random, right.second, right.rank))
    is_everywhere = random.random() < 0.6
    results = [
        spoilt_result(random, one, right.rank) if at == 0 or is_everywhere else one
        for at, one in enumerate(right.results)
    ]
    return replace(right, results=tuple(results))
