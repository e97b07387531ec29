#pragma once

#include <schemacheck/rules.hpp>

namespace schemacheck::detail::rules {

/// What `diff` reports. A change that breaks callers is an error and any other is a note, so the
/// severity here is that of the example.
inline constexpr Rule compatibility_rules[] = {
    {.code = "operator-removed",
     .group = "compatibility",
     .summary = "An operator or overload that is gone",
     .harm = "Every caller and every saved program that names it fails.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x) -> Tensor\n"
            "lab::edges(Tensor x) -> Tensor\n"
            "# new.txt\n"
            "lab::edges(Tensor x) -> Tensor",
     .good = "# old.txt\n"
             "lab::blur(Tensor x) -> Tensor\n"
             "lab::edges(Tensor x) -> Tensor\n"
             "# new.txt\n"
             "lab::edges(Tensor x) -> Tensor\n"
             "lab::blur(Tensor x) -> Tensor"},
    {.code = "operator-added",
     .group = "compatibility",
     .severity = Severity::Note,
     .summary = "A new operator or overload",
     .harm = "Nothing breaks. It is listed for the release notes.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x) -> Tensor\n"
            "lab::edges(Tensor x) -> Tensor",
     .good = "# old.txt\n"
             "lab::blur(Tensor x) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x) -> Tensor"},
    {.code = "binding-removed",
     .group = "compatibility",
     .summary = "An operator that lost its fake, its backward or a device's kernel",
     .harm = "The schema is the same, but callers that compile it, train through it or run it on "
             "that device now fail.",
     .bad = "# old.py\n"
            "torch.library.define(\"lab::blur\", \"(Tensor x) -> Tensor\")\n"
            "torch.library.impl(\"lab::blur\", [\"cpu\", \"cuda\"], blur)\n"
            "# new.py\n"
            "torch.library.define(\"lab::blur\", \"(Tensor x) -> Tensor\")\n"
            "torch.library.impl(\"lab::blur\", \"cuda\", blur)",
     .good = "# old.py\n"
             "torch.library.define(\"lab::blur\", \"(Tensor x) -> Tensor\")\n"
             "torch.library.impl(\"lab::blur\", [\"cpu\", \"cuda\"], blur)\n"
             "# new.py\n"
             "torch.library.define(\"lab::blur\", \"(Tensor x) -> Tensor\")\n"
             "torch.library.impl(\"lab::blur\", \"default\", blur)",
     .limits = "Bindings are not compared if a side is a list, or if only some files are compared. "
               "Nor are they if the new version binds more kernels to names that are not known. An "
               "operator that returns nothing needs no fake."},
    {.code = "argument-added",
     .group = "compatibility",
     .summary = "A new argument",
     .harm = "Without a default, every existing call fails. In front of another positional "
             "argument, it takes that one's value. Last and with a default, it is only a note.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x, int radius) -> Tensor",
     .good = "# --ignore=operator-added\n"
             "# old.txt\n"
             "lab::blur(Tensor x) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x) -> Tensor\n"
             "lab::blur.sized(Tensor x, int radius) -> Tensor"},
    {.code = "argument-removed",
     .group = "compatibility",
     .summary = "An argument that is gone",
     .harm = "Calls that pass it fail, and later positional values land one place off.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x, int radius=1) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x) -> Tensor",
     .good = "# --ignore=operator-added\n"
             "# old.txt\n"
             "lab::blur(Tensor x, int radius=1) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x, int radius=1) -> Tensor\n"
             "lab::blur.plain(Tensor x) -> Tensor"},
    {.code = "argument-renamed",
     .group = "compatibility",
     .summary = "An argument with a new name",
     .harm = "Calls that pass it by keyword fail, and an exported program stores every argument by "
             "name.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x, int radius) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x, int size) -> Tensor",
     .good = "# old.txt\n"
             "lab::blur(Tensor x, int radius) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x, int radius) -> Tensor"},
    {.code = "argument-moved",
     .group = "compatibility",
     .summary = "Arguments in a new order",
     .harm = "Positional calls fill the wrong arguments, silently if the types agree. Among "
             "keyword-only arguments it is only a note.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x, int rows, int columns) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x, int columns, int rows) -> Tensor",
     .good = "# old.txt\n"
             "lab::blur(Tensor x, int rows, int columns) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x, int rows, int columns) -> Tensor"},
    {.code = "argument-retyped",
     .group = "compatibility",
     .summary = "An argument with a new type or list size",
     .harm = "Calls that pass a value of the old type fail. A wider type is only a note.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x, float radius) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x, int radius) -> Tensor",
     .good = "# --ignore=operator-added\n"
             "# old.txt\n"
             "lab::blur(Tensor x, float radius) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x, float radius) -> Tensor\n"
             "lab::blur.int(Tensor x, int radius) -> Tensor"},
    {.code = "argument-made-keyword-only",
     .group = "compatibility",
     .summary = "An argument that moved behind the `*`",
     .harm = "Calls that pass it by position fail.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x, int radius=1) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x, *, int radius=1) -> Tensor",
     .good = "# old.txt\n"
             "lab::blur(Tensor x, int radius=1) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x, int radius=1) -> Tensor"},
    {.code = "argument-made-positional",
     .group = "compatibility",
     .severity = Severity::Note,
     .summary = "An argument that moved in front of the `*`",
     .harm = "The old version refuses a call that passes it by position. If it displaces another "
             "positional argument, it is an error.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x, *, int radius=1) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x, int radius=1) -> Tensor",
     .good = "# old.txt\n"
             "lab::blur(Tensor x, *, int radius=1) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x, *, int radius=1) -> Tensor"},
    {.code = "default-changed",
     .group = "compatibility",
     .summary = "A default with a new value",
     .harm = "Calls that leave the argument out silently compute something else.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x, int radius=1) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x, int radius=2) -> Tensor",
     .good = "# old.txt\n"
             "lab::blur(Tensor x, int radius=1) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x, int radius=1) -> Tensor"},
    {.code = "default-removed",
     .group = "compatibility",
     .summary = "An argument that lost its default",
     .harm = "Calls that leave the argument out fail.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x, int radius=1) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x, int radius) -> Tensor",
     .good = "# old.txt\n"
             "lab::blur(Tensor x, int radius=1) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x, int radius=1) -> Tensor"},
    {.code = "default-added",
     .group = "compatibility",
     .severity = Severity::Note,
     .summary = "An argument that gained a default",
     .harm = "The old version refuses a call that leaves the argument out.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x, int radius) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x, int radius=1) -> Tensor",
     .good = "# old.txt\n"
             "lab::blur(Tensor x, int radius) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x, int radius) -> Tensor"},
    {.code = "return-added",
     .group = "compatibility",
     .summary = "A new return",
     .harm = "Callers that unpack the results fail, and those that took a single result now get a "
             "tuple.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x) -> (Tensor, Tensor)",
     .good = "# --ignore=operator-added\n"
             "# old.txt\n"
             "lab::blur(Tensor x) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x) -> Tensor\n"
             "lab::blur_with_mask(Tensor x) -> (Tensor, Tensor)"},
    {.code = "return-removed",
     .group = "compatibility",
     .summary = "A return that is gone",
     .harm = "A caller that still asks for it fails far from the cause, or takes another result in "
             "its place.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x) -> (Tensor, Tensor, int)\n"
            "# new.txt\n"
            "lab::blur(Tensor x) -> (Tensor, Tensor)",
     .good = "# --ignore=operator-added\n"
             "# old.txt\n"
             "lab::blur(Tensor x) -> (Tensor, Tensor, int)\n"
             "# new.txt\n"
             "lab::blur(Tensor x) -> (Tensor, Tensor, int)\n"
             "lab::blur_v2(Tensor x) -> (Tensor, Tensor)"},
    {.code = "return-retyped",
     .group = "compatibility",
     .summary = "A return with a new type",
     .harm = "Callers get values that they do not expect. A narrower type is only a note.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x) -> Tensor?",
     .good = "# --ignore=operator-added\n"
             "# old.txt\n"
             "lab::blur(Tensor x) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x) -> Tensor\n"
             "lab::blur_if_needed(Tensor x) -> Tensor?"},
    {.code = "return-moved",
     .group = "compatibility",
     .summary = "Named returns in a new order",
     .harm = "Callers that unpack the results silently take the wrong one.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x) -> (Tensor image, Tensor mask)\n"
            "# new.txt\n"
            "lab::blur(Tensor x) -> (Tensor mask, Tensor image)",
     .good = "# old.txt\n"
             "lab::blur(Tensor x) -> (Tensor image, Tensor mask)\n"
             "# new.txt\n"
             "lab::blur(Tensor x) -> (Tensor image, Tensor mask)"},
    {.code = "return-renamed",
     .group = "compatibility",
     .summary = "A return that gained, lost or changed its name",
     .harm = "TorchScript callers that read the result by name fail. A first name, or the name of "
             "a single return, is only a note.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x) -> (Tensor image, Tensor mask)\n"
            "# new.txt\n"
            "lab::blur(Tensor x) -> (Tensor image, Tensor holes)",
     .good = "# old.txt\n"
             "lab::blur(Tensor x) -> (Tensor image, Tensor mask)\n"
             "# new.txt\n"
             "lab::blur(Tensor x) -> (Tensor image, Tensor mask)"},
    {.code = "write-added",
     .group = "compatibility",
     .summary = "An argument that gained a `!`",
     .harm =
         "Callers that reuse the value see it change, and graphs traced earlier ignore the write.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x, Tensor cache) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x, Tensor(a!) cache) -> Tensor",
     .good = "# --ignore=operator-added\n"
             "# old.txt\n"
             "lab::blur(Tensor x, Tensor cache) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x, Tensor cache) -> Tensor\n"
             "lab::blur_cached(Tensor x, Tensor(a!) cache) -> Tensor"},
    {.code = "write-removed",
     .group = "compatibility",
     .summary = "An argument that lost its `!`",
     .harm = "Callers that read their result from the argument get stale data.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x, Tensor(a!) cache) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x, Tensor cache) -> Tensor",
     .good = "# --ignore=operator-added\n"
             "# old.txt\n"
             "lab::blur(Tensor x, Tensor(a!) cache) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x, Tensor(a!) cache) -> Tensor\n"
             "lab::blur_functional(Tensor x, Tensor cache) -> Tensor"},
    {.code = "alias-changed",
     .group = "compatibility",
     .summary = "A change in which values share memory",
     .harm = "A write through a result no longer reaches the input, or now does, and compiled "
             "graphs assume the old sharing.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor(a) x) -> Tensor(a)\n"
            "# new.txt\n"
            "lab::blur(Tensor(a) x) -> Tensor",
     .good = "# --ignore=operator-added\n"
             "# old.txt\n"
             "lab::blur(Tensor(a) x) -> Tensor(a)\n"
             "# new.txt\n"
             "lab::blur(Tensor(a) x) -> Tensor(a)\n"
             "lab::blur_copy(Tensor(a) x) -> Tensor"},
    {.code = "alias-renamed",
     .group = "compatibility",
     .severity = Severity::Note,
     .summary = "Alias sets renamed consistently",
     .harm = "Nothing breaks, though both of PyTorch's checks fail.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor(a!) x) -> ()\n"
            "# new.txt\n"
            "lab::blur(Tensor(b!) x) -> ()",
     .good = "# old.txt\n"
             "lab::blur(Tensor(a!) x) -> ()\n"
             "# new.txt\n"
             "lab::blur(Tensor(a!) x) -> ()"},
    {.code = "variadic-changed",
     .group = "compatibility",
     .summary = "A `...` added or removed",
     .harm = "Compiled callers lay out their values for the old form.",
     .bad = "# old.txt\n"
            "lab::blur(Tensor x, ...) -> Tensor\n"
            "# new.txt\n"
            "lab::blur(Tensor x) -> Tensor",
     .good = "# old.txt\n"
             "lab::blur(Tensor x, ...) -> Tensor\n"
             "# new.txt\n"
             "lab::blur(Tensor x, ...) -> Tensor"},
    {.code = "operator-not-compared",
     .group = "compatibility",
     .severity = Severity::Note,
     .summary = "An operator whose other version is not static or does not parse",
     .harm = "A change to it would go unseen.",
     .bad = R"py(# old.py
torch.library.define("lab::blur", "(Tensor x) -> Tensor")
# new.py
torch.library.define("lab::blur", make_signature()))py",
     .good = R"py(# old.py
torch.library.define("lab::blur", "(Tensor x) -> Tensor")
# new.py
torch.library.define("lab::blur", "(Tensor x) -> Tensor"))py"},
    {.code = "stale-allowance",
     .group = "compatibility",
     .severity = Severity::Warning,
     .summary = "An entry of `allow-breaking` that has expired or matches no break",
     .harm = "An entry that outlives its purpose lets the next, unintended break through.",
     .bad = R"x(# schemacheck.toml
allow-breaking = [{ operator = "lab::blur", reason = "replaced by lab::smooth" }]
# old.txt
lab::smooth(Tensor x) -> Tensor
# new.txt
lab::smooth(Tensor x) -> Tensor)x",
     .good = R"x(# schemacheck.toml
allow-breaking = []
# old.txt
lab::smooth(Tensor x) -> Tensor
# new.txt
lab::smooth(Tensor x) -> Tensor)x"},
};

}  // namespace schemacheck::detail::rules
