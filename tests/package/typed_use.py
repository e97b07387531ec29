"""What mypy must accept, and with each `ignore` what it must refuse. `./task lint` checks it."""

import schemacheck as sc


def accepted(schema: sc.Schema) -> list[str]:
    found = sc.validate(schema, dialect="native", select=["all"], tags="out", torch="2.8")
    kinds: list[str] = [argument.type_tree.kind for argument in sc.parse(schema).arguments]
    if sc.compare(schema, "f() -> ()", dialect="script").torch_backward:
        return kinds
    return [sc.render(schema.source, one) for one in found]


def refused(schema: sc.Schema) -> None:
    sc.parse(42)  # type: ignore[arg-type]
    sc.parse("f() -> ()", "libary")  # type: ignore[arg-type]
    sc.parse("f() -> ()", torsh="2.8")  # type: ignore[call-arg]
    sc.parse("f() -> ()", torch=2.8)  # type: ignore[arg-type]
    sc.validate(schema, dialect="jit")  # type: ignore[arg-type]
    sc.compare(schema, None)  # type: ignore[arg-type]
    sc.check(dialect="jit")  # type: ignore[arg-type]
    sc.check().render("xml")  # type: ignore[arg-type]
    print(schema.arguments[0].type_tree.kind == "Lists")  # type: ignore[comparison-overlap]
