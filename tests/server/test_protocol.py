"""`schemacheck server`, through its standard input and output."""

import json
from urllib.parse import unquote

import harness
from lab import FAKES, FILES, KERNELS, MODEL, OPS, apply_edits, position_of
from lsp import Client

QUIET = "lab::log(Tensor x) -> ()\n"  # no-effect

CAPABLE = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "publishDiagnostics": {"relatedInformation": True},
        "signatureHelp": {
            "signatureInformation": {
                "parameterInformation": {"labelOffsetSupport": True},
                "activeParameterSupport": True,
            }
        },
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "source"]}},
            "isPreferredSupport": True,
        },
    }
}


class Base(harness.FolderTest):
    def setUp(self):
        super().setUp()
        self.folder /= "my lab"
        for name, text in FILES.items():
            self.write(name, text)

    def connect(self):
        self.client = Client(harness.COMMAND, self.folder)
        self.addCleanup(self.client.close)
        return self.client

    def start(self, **params):
        self.connect().initialize(**{"capabilities": CAPABLE, **params})
        return self.client

    def codes(self, name):
        self.client.settle()
        return [found["code"] for found in self.client.diagnostics.get(self.client.uri(name), [])]

    def place(self, location):
        """The file's name and the text in the range, which is on one line."""
        name = location["uri"].rpartition("/")[2]
        start, end = location["range"]["start"], location["range"]["end"]
        return name, FILES[name].split("\n")[start["line"]][start["character"] : end["character"]]


class DiagnosticsTest(Base):
    def test_unsaved_buffers_in_every_language(self):
        client = self.start()
        for name, text in [
            ("new.txt", "lab::a(int64_t n) -> int\n"),
            ("new.cpp", 'TORCH_LIBRARY(b, m) { m.def("b(int64_t n) -> int"); }'),
            ("new.py", "import torch\ntorch.library.define('lab::c', '(int64_t n) -> int')\n"),
            ("new.yaml", "- func: lab::d(int64_t n) -> int\n"),
        ]:
            with self.subTest(name=name):
                client.open(name, text)
                self.assertEqual(self.codes(name), ["unknown-type"])
                [found] = client.diagnostics[client.uri(name)]
                place = [position_of(text, mark) for mark in ("int64_t", "int64_t|")]
                self.assertEqual(found["range"], {"start": place[0], "end": place[1]})
                client.change(name, {"range": found["range"], "text": "int"})
                self.assertEqual(self.codes(name), [])

    def test_a_change_in_one_file_updates_the_others_until_it_is_closed(self):
        client = self.start()
        client.open("ops.cpp", OPS.replace("int radius=1, ", ""))
        self.assertEqual(self.codes("model.py"), ["call-mismatch"])
        [found] = client.diagnostics[client.uri("model.py")]
        self.assertEqual(found["relatedInformation"][0]["location"]["uri"], client.uri("ops.cpp"))
        client.notify("textDocument/didClose", {"textDocument": {"uri": client.uri("ops.cpp")}})
        self.assertEqual(self.codes("model.py"), [])
        self.assertEqual(list(client.diagnostics.values()), [[]] * len(client.diagnostics))

    def test_a_mark_in_one_schema_reaches_the_operators_that_call_it(self):
        self.write("fakes.py", FAKES.replace("return x * by", "return torch.ops.lab.put(x)"))
        client = self.start()
        client.open("put.cpp", "")
        for tensor, codes in [("Tensor", []), ("Tensor!", ["unmarked-write"])] * 3:
            block = f'TORCH_LIBRARY_FRAGMENT(lab, m) {{ m.def("put({tensor} x) -> Tensor"); }}'
            client.change("put.cpp", {"text": block})
            self.assertEqual(self.codes("fakes.py"), codes)

    def test_positions_follow_the_encoding(self):
        text = "# é\r\nlab::a(str s='é漢😀', int64_t n=1) -> int\r\n"
        for offered, unit in [([], "utf-16"), (["utf-8"], "utf-8"), (["x", "utf-32"], "utf-32")]:
            with self.subTest(unit=unit):
                client = self.connect()
                result = client.initialize(capabilities={"general": {"positionEncodings": offered}})
                self.assertEqual(result["capabilities"]["positionEncoding"], unit)
                client.open("a.txt", text)
                client.settle()
                [found] = client.diagnostics[client.uri("a.txt")]
                self.assertEqual(found["range"]["start"], position_of(text, "int64_t", unit))
                client.change("a.txt", {"range": found["range"], "text": "int"})
                self.assertEqual(self.codes("a.txt"), [])

    def test_files_settings_and_the_baseline_are_picked_up(self):
        watching = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
        client = self.start(capabilities=watching)

        def save(name, text):
            self.write(name, text) if text is not None else (self.folder / name).unlink()
            client.notify(
                "workspace/didChangeWatchedFiles", {"changes": [{"uri": client.uri(name)}]}
            )
            return self.codes("a.txt")

        self.assertEqual(save("a.txt", QUIET), ["no-effect"])
        self.assertEqual(client.others[0]["method"], "client/registerCapability")
        self.assertEqual(save("schemacheck.toml", 'ignore = ["no-effect"]'), [])
        self.assertEqual(save("schemacheck.toml", "ignor = ["), [])
        self.assertIn("invalid TOML", client.others[-1]["params"]["message"])
        self.assertEqual(save("schemacheck.toml", ""), ["no-effect"])
        self.command("--write-baseline=known.json")
        self.assertEqual(save("schemacheck.toml", 'baseline = "known.json"'), [])
        self.assertEqual(save("known.json", '{"version":1,"findings":[]}'), ["no-effect"])
        self.assertEqual(save("a.txt", None), [])

    def test_a_client_that_watches_nothing_still_sees_the_disk(self):
        client = self.start()
        client.settle()
        self.write("model.py", MODEL.replace("(x, 2)", "(x, 2, 3)"))
        self.assertEqual(client.read()["params"]["uri"], client.uri("model.py"))

    def test_a_part_is_judged_by_the_whole_project_as_that_changes(self):
        text = (
            "void k(at::Tensor& out, at::Tensor& ws) { out.copy_(ws); }\n"
            'TORCH_LIBRARY(part, m) { m.def("o(Tensor! out, Tensor! ws) -> ()"); }\n'
            'TORCH_LIBRARY_IMPL(part, CPU, m) { m.impl("o", &k); }\n'
        )
        reads = (
            "void kc(at::Tensor& out, at::Tensor& ws) { out.copy_(ws); }\n"
            'TORCH_LIBRARY_IMPL(part, CUDA, m) { m.impl("o", &kc); }\n'
        )
        writes = reads.replace("out.copy_", "ws.zero_(); out.copy_")
        self.write("setup.py", "")
        self.write("cpu/o.cpp", text)
        for root in ((self.folder / "cpu").as_uri(), None):
            self.write("cuda/k.cu", writes)
            client = self.start(rootUri=root)
            client.open("cpu/o.cpp", text)
            self.assertEqual(self.codes("cpu/o.cpp"), [])
            for name, kernel, codes in [
                ("cuda/k.cu", reads, ["needless-write"]),
                ("cuda/x.cu", writes.replace("CUDA", "XPU").replace("kc", "kx"), []),
                ("cuda/x.cu", None, ["needless-write"]),
            ]:
                self.write(name, kernel) if kernel else (self.folder / name).unlink()
                client.notify("textDocument/didSave", {"textDocument": {"uri": client.uri(name)}})
                self.assertEqual(self.codes("cpu/o.cpp"), codes)

    def test_documents_outside_any_folder(self):
        client = self.start(rootUri=None)
        for name, text, codes in [
            ("a.txt", QUIET, ["no-effect"]),
            ("a.schemas", QUIET, ["no-effect"]),
            ("notes.txt", "nothing(here\n", []),
            ("ops.cpp", KERNELS + OPS.replace("int radius", "float radius"), ["kernel-mismatch"]),
        ]:
            client.open(name, text)
            self.assertEqual(self.codes(name), codes, name)
        item = {"uri": "untitled:1", "languageId": "yaml", "text": f"- func: {QUIET}"}
        client.notify("textDocument/didOpen", {"textDocument": item})
        client.settle()
        self.assertEqual(len(client.diagnostics["untitled:1"]), 1)

    def test_folders_come_and_go_and_exclude_applies(self):
        self.write("schemacheck.toml", 'exclude = ["made"]')
        self.write("a.txt", QUIET)
        client = self.start(rootUri=None)
        folder = [{"uri": self.folder.as_uri(), "name": "lab"}]
        for added, removed, codes in [(folder, [], ["no-effect"]), ([], folder, [])]:
            event = {"added": added, "removed": removed}
            client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
            self.assertEqual(self.codes("a.txt"), codes)
            client.open("made/b.txt", QUIET)
            self.assertEqual(self.codes("made/b.txt"), [] if added else ["no-effect"])


class StalenessTest(Base):
    def shown(self):
        """As a client that decodes URIs has them."""
        self.client.write({"id": 0, "method": "$/unknown"})
        while "id" not in (message := self.client.read()):
            params = message["params"]
            self.seen[unquote(params["uri"])] = [found["code"] for found in params["diagnostics"]]
        return [code for codes in self.seen.values() for code in codes]

    def test_a_client_that_encodes_a_path_its_own_way(self):
        uri = self.write("c++/a.txt", QUIET).as_uri().replace("%2B", "+")
        client, self.seen = self.start(), {}
        for _ in range(2):
            self.assertEqual(self.shown(), ["no-effect"])
            client.notify("textDocument/didOpen", {"textDocument": {"uri": uri, "text": QUIET}})
            self.assertEqual(self.shown(), ["no-effect"])
            client.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
            self.assertEqual(self.shown(), ["no-effect"])
            self.assertEqual([uri for uri, found in client.diagnostics.items() if found], [uri])

    def test_a_change_inside_a_registry_folder(self):
        self.write("schemacheck.toml", 'registry = ["../known"]')
        self.write("user.py", "import torch\ntorch.ops.far.f(x)\n")
        client = self.start()
        client.settle()
        self.assertIn("cannot use the registry", client.others[-1]["params"]["message"])
        for arguments, codes in [("Tensor x", []), ("Tensor x, int n", ["call-mismatch"])]:
            self.write("../known/deep/ops.txt", f"far::f({arguments}) -> Tensor\n")
            client.notify("workspace/didChangeConfiguration", {})
            self.assertEqual(self.codes("user.py"), codes)

    def test_a_link_to_a_file_outside_is_part_of_the_project(self):
        (self.folder / "model.py").unlink()
        target = self.write("../far/model.py", MODEL).resolve()
        (self.folder / "model.py").symlink_to(target)
        client = self.start()
        for name in ("model.py", target):
            client.open(name, MODEL.replace("(x, 2)", "()"))
            self.assertEqual(self.codes(name), ["call-mismatch"])
        client.notify("textDocument/didClose", {"textDocument": {"uri": client.uri(target)}})
        self.assertEqual((self.codes("model.py"), self.codes(target)), (["call-mismatch"], []))
        client.change("model.py", {"text": MODEL})
        self.assertEqual(self.codes("model.py"), [])

    def test_the_outer_folder_takes_over_from_an_inner_one(self):
        self.write("in/a.txt", QUIET)
        self.write("in/schemacheck.toml", 'ignore = ["no-effect"]')
        client = self.start()
        inner = [{"uri": client.uri("in"), "name": "in"}]
        for added, removed in [(inner, []), ([], inner)] * 2:
            event = {"added": added, "removed": removed}
            client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
            self.assertEqual(self.codes("in/a.txt"), [] if added else ["no-effect"])

    def test_text_that_is_not_unicode_keeps_its_positions(self):
        client = self.start()
        text = "lab::a(str s='%s', int64_t n=1) -> int\n"

        def column():
            client.settle()
            [found] = client.diagnostics[client.uri("a.txt")]
            return found["range"]["start"]["character"] - (text % "").index("int64_t")

        client.open("a.txt", text % "")
        for inside, units in [("\ud83d", 1), ("\ude00\ud83d", 2), ("\\\\ud83d", 7), ("😀", 2)]:
            client.change("a.txt", {"text": text % inside})
            self.assertEqual(column(), units)
        half = {"start": {"line": 0, "character": 15}, "end": {"line": 0, "character": 16}}
        client.change("a.txt", {"range": half, "text": ""})
        self.assertEqual(column(), 1)
        item = {"textDocument": {"uri": client.uri("a.txt"), "text": text % "@@@"}}
        body = json.dumps({"method": "textDocument/didOpen", "params": item}).encode()
        client.write(body.replace(b"@", b"\xe9"))
        self.assertEqual(column(), 3)
        client.change("a.txt", {"text": "\ufeff" + text % "\ud83d"})
        self.assertEqual(column(), 2)
        for action in client.ask("codeAction", "a.txt", context={"only": ["source"]}):
            edited = apply_edits(
                "\ufeff" + text % "?", action["edit"]["changes"][client.uri("a.txt")]
            )
        self.assertEqual(edited, "\ufeff" + (text % "?").replace("int64_t", "int"))


class CapabilityTest(Base):
    BAD = "lab::a(int64_t n) -> int\n"

    def actions(self, capabilities):
        result = self.connect().initialize(capabilities=capabilities)["capabilities"]
        self.client.open("a.txt", self.BAD)
        at = position_of(self.BAD, "int64_t")
        return result, self.client.ask("codeAction", "a.txt", range={"start": at, "end": at})

    def test_a_client_that_supports_nothing(self):
        offered, actions = self.actions({})
        self.assertEqual((offered["codeActionProvider"], actions), (False, []))
        text = MODEL.replace("(x, 2)", "(x, 2, 3)")
        self.client.open("model.py", text)
        shown = self.client.ask("hover", "model.py", position=position_of(text, "bl|ur"))
        self.assertEqual(shown["contents"]["kind"], "plaintext")
        self.assertNotIn("`", shown["contents"]["value"])
        shown = self.client.ask("signatureHelp", "model.py", position=position_of(text, "(x, |2"))
        [signature] = shown["signatures"]
        self.assertEqual(signature["parameters"][shown["activeParameter"]]["label"], "int radius=1")
        self.assertNotIn("activeParameter", signature)
        [found] = self.client.diagnostics[self.client.uri("model.py")]
        self.assertNotIn("relatedInformation", found)
        self.assertIn("\nops.cpp:3: defined here", found["message"])
        self.assertEqual(self.client.others, [])

    def test_a_client_that_takes_only_commands(self):
        offered, [command, *_] = self.actions({"workspace": {"applyEdit": True}})
        self.assertEqual(offered["executeCommandProvider"]["commands"], [command["command"]])
        self.assertIsNone(self.client.request("workspace/executeCommand", command)["result"])
        [asked] = self.client.others
        self.assertEqual(asked["method"], "workspace/applyEdit")
        [edits] = asked["params"]["edit"]["changes"].values()
        self.assertEqual(apply_edits(self.BAD, edits), self.BAD.replace("int64_t", "int"))

    def test_edits_name_their_version_if_the_client_takes_one(self):
        literals = {"codeAction": {"codeActionLiteralSupport": {}}}
        versions = {"workspaceEdit": {"documentChanges": True}}
        _, [action, *_] = self.actions({"textDocument": literals, "workspace": versions})
        [change] = action["edit"].pop("documentChanges")
        self.assertEqual(change["textDocument"], {"uri": self.client.uri("a.txt"), "version": 1})
        self.assertEqual((action["edit"], action.get("isPreferred")), ({}, None))
        self.assertIs(self.actions(CAPABLE)[1][0]["isPreferred"], True)


class ActionTest(Base):
    def actions(self, name, text, needle, **context):
        self.client.open(name, text)
        at = position_of(text, needle)
        found = self.client.ask("codeAction", name, range={"start": at, "end": at}, context=context)
        uri = self.client.uri(name)
        return {a["title"]: apply_edits(text, a["edit"]["changes"][uri]) for a in found}

    def test_one_fix_and_all_fixes(self):
        self.start()
        text = "# ours\nlab::a(int64_t n, bool b=true) -> int\nlab::b(double x) -> int\n# end\n"
        actions = self.actions("a.txt", text, "int64|_t")
        self.assertEqual(actions["Fix unknown-type: write `int`"], text.replace("int64_t", "int"))
        fixed = text.replace("int64_t", "int").replace("true", "True").replace("double", "float")
        only_all = self.actions("a.txt", text, "# ours", only=["source.fixAll"])
        self.assertEqual(only_all, {"Fix all schemacheck findings": fixed})
        self.assertEqual(len(self.codes("a.txt")), 3)

    def test_writing_a_fake(self):
        kernel = "at::Tensor rows(at::Tensor x) { return at::zeros({x.size(0)}, x.options()); }\n"
        kernel += 'TORCH_LIBRARY(own, m) { m.def("rows(Tensor x) -> Tensor"); }\n'
        kernel += 'TORCH_LIBRARY_IMPL(own, CPU, m) { m.impl("rows", rows); }\n'
        other = 'import torch\ntorch.library.register_fake("own::other", abs)\n'
        self.write("own.cpp", kernel)
        self.write("fakes.py", other)
        self.start()
        fake = '\n\n@torch.library.register_fake("own::rows")\ndef _(x):\n'
        fake += "    return x.new_empty((x.shape[0],))\n"
        self.client.open("own.cpp", kernel)
        at = position_of(kernel, "ro|ws(Tensor")
        [action] = self.client.ask("codeAction", "own.cpp", range={"start": at, "end": at})
        edits = action["edit"]["changes"][self.client.uri("fakes.py")]
        self.assertEqual(apply_edits(other, edits), other + fake)

        caller = "import torch\r\ntorch.ops.own.rows(x)\r\n"
        written = caller + fake.replace("\n", "\r\n")
        actions = self.actions("use.py", caller, "ro|ws")
        self.assertEqual(actions, {"Write the fake of own::rows": written})
        self.client.change("use.py", {"text": written})
        at = position_of(written, "own.ro|ws")
        self.assertEqual(
            self.client.ask("codeAction", "use.py", range={"start": at, "end": at}), []
        )

    def test_suppressing_a_write_names_its_argument(self):
        self.start()
        text = FAKES.replace("return x * by", "return x.mul_(by) + 1")
        after = self.actions("fakes.py", text, "args=(|)")["Suppress unmarked-write here"]
        self.assertIn("# schemacheck: ignore[unmarked-write(x)]\n", after)
        self.client.open("fakes.py", after)
        self.assertEqual(self.codes("fakes.py"), [])

    def test_a_fix_that_does_harm_is_not_offered(self):
        self.write("schemacheck.toml", 'unsafe-fixes = true\nselect = ["default-type"]')
        self.start()
        text = OPS.replace("int radius=1", "int radius=None")
        self.assertEqual(
            list(self.actions("ops.cpp", text, "No|ne")), ["Suppress default-type here"]
        )
        self.assertEqual(self.codes("ops.cpp"), ["default-type"])
        self.client.open("kernels.h", KERNELS.replace("int64_t", "std::optional<int64_t>"))
        fixed = list(self.actions("ops.cpp", text, "No|ne").values())
        self.assertEqual(fixed.count(text.replace("int radius", "int? radius")), 2)

    def test_suppress_here(self):
        client = self.start()
        for name, text in [
            ("a.txt", "lab::log(\n  Tensor x\n) -> ()\n"),
            ("a.cpp", 'TORCH_LIBRARY(a, m) {\n  m.def(R"(log(\nTensor x\n) -> ())");\n}\n'),
            (
                "b.cpp",
                '#define ALL(m) \\\n  m.def("log(Tensor x) -> ()");\n'
                "TORCH_LIBRARY(b, m) { ALL(m) }",
            ),
            (
                "a.py",
                'import torch\nlib = torch.library.Library("c", "DEF")\n'
                'if x:\n    lib.define("""log(\nTensor x) -> ()""")\n',
            ),
            ("a.yaml", "- func: >-\n    d::log(Tensor x)\n    -> ()\n"),
        ]:
            with self.subTest(name=name):
                client.open(name, text)
                self.assertEqual(self.codes(name), ["no-effect"])
                [found] = client.diagnostics[client.uri(name)]
                [action] = client.ask("codeAction", name, range=found["range"], context={})[-1:]
                self.assertEqual(action["title"], "Suppress no-effect here")
                edited = apply_edits(text, action["edit"]["changes"][client.uri(name)])
                client.change(name, {"text": edited})
                self.assertEqual(self.codes(name), [])


class NavigationTest(Base):
    def setUp(self):
        super().setUp()
        self.start()

    def ask(self, what, name, needle, text=None, **params):
        text = text or FILES[name]
        self.client.open(name, text)
        return self.client.ask(what, name, position=position_of(text, needle), **params)

    def places(self, *arguments, **params):
        return sorted(self.place(location) for location in self.ask(*arguments, **params))

    def test_hover(self):
        shown = self.ask("hover", "model.py", "bl|ur")["contents"]["value"]
        self.assertIn("lab::blur(Tensor x, int radius=1, *, bool wrap=False) -> Tensor", shown)
        for part in ("blur_cpu", "blur_fake", " kernels.h:1", " model.py:4", "read"):
            self.assertIn(part, shown)
        self.assertIsNone(self.ask("hover", "model.py", "for|ward"))
        for needle in ("custom|_op", "def sca|le"):
            shown = self.ask("hover", "fakes.py", needle)["contents"]["value"]
            self.assertIn("lab::scale(Tensor x, float by=2.0) -> Tensor", shown)
        self.assertIsNone(self.ask("hover", "fakes.py", "x * b|y"))

    def completions(self, name, marked):
        items = self.ask("completion", name, marked, marked.replace("|", ""))
        return [item["label"] for item in items]

    def test_completion_of_names(self):
        for typed, labels in [
            ("torch.ops.|", ["lab"]),
            ("torch.ops.lab.|", ["blur", "scale"]),
            ("f(torch.ops.lab.bl|", ["blur", "scale"]),
            ("torch.ops.lab.blur.|", ["default"]),
            ("torch.ops.other.|", []),
            ("self.lab.|", []),
        ]:
            self.assertEqual(self.completions("model.py", f"{MODEL}y = {typed}"), labels, typed)

    def test_completion_of_types(self):
        for name, form in [
            ("new.cpp", 'TORCH_LIBRARY(b, m) {\n  m.def("f"\n "%s");\n}'),
            ("new.py", "import torch\ntorch.library.define('b::f', '%s')\n"),
            ("new.txt", "b::e() -> int\nb::f%s\n"),
        ]:
            for typed, is_type in [
                ("(|", True),
                ("(Te|) -> Tensor", True),
                ("(Tensor x, |", True),
                ("(Tensor x, *, Sym|Int n) -> Tensor", True),
                ("(Tensor x) -> |", True),
                ("(Tensor x) -> (Tensor, |)", True),
                ("(Tensor |", False),
                ("(Tensor(|", False),
                ("(int[] n=[1, |", False),
            ]:
                with self.subTest(name=name, typed=typed):
                    labels = self.completions(name, form % typed)
                    self.assertEqual({"Tensor", "SymInt", "Dict"} <= set(labels), is_type)
                    self.assertEqual(bool(labels), is_type)
                    self.assertNotIn("Dimname", labels)  # which the newest release lacks

    def test_workspace_symbols(self):
        def symbols(query):
            found = self.client.request("workspace/symbol", {"query": query})["result"]
            return {one["name"]: self.place(one["location"]) for one in found}

        self.assertEqual(symbols("LBlr"), {"lab::blur": ("ops.cpp", "blur")})
        self.assertEqual(set(symbols("")), {"lab::blur", "lab::scale"})
        self.assertEqual(symbols("nothing"), {})

    def test_from_a_call_to_the_schema_and_on(self):
        self.assertEqual(self.places("definition", "model.py", "bl|ur"), [("ops.cpp", "blur")])
        self.assertEqual(
            self.places("implementation", "ops.cpp", '"bl|ur(Tensor'),
            [("fakes.py", "blur_fake"), ("kernels.h", "blur_cpu")],
        )
        for name, needle in [("ops.cpp", "Tensor |x"), ("kernels.h", "blur|_cpu")]:
            found = self.places("references", name, needle, context={"includeDeclaration": False})
            self.assertEqual([file for file, _ in found], ["model.py"])
        found = self.places("references", "model.py", "bl|ur", context={"includeDeclaration": True})
        self.assertEqual([file for file, _ in found], ["model.py", "ops.cpp"])

    def test_references_include_callers_in_cpp(self):
        call = 'void call(Dispatcher& all) { all.findSchemaOrThrow("lab::blur", ""); }\n'
        self.client.open("call.cpp", call)
        context = {"includeDeclaration": False}
        found = self.ask("references", "model.py", "bl|ur", context=context)
        [in_cpp] = [one["range"] for one in found if one["uri"].endswith("call.cpp")]
        self.assertEqual(
            call[in_cpp["start"]["character"] : in_cpp["end"]["character"]], "lab::blur"
        )
        [defined] = self.ask("definition", "call.cpp", "bl|ur", call)
        self.assertEqual(self.place(defined), ("ops.cpp", "blur"))

    def test_signature_help_follows_a_call_that_is_half_typed(self):
        for typed, expected in [
            ("torch.ops.lab.blur(", "Tensor x"),
            ("torch.ops.lab.blur(f(a, 'b,('), ", "int radius=1"),
            ("torch.ops.lab.blur.default(x, [1,", "int radius=1"),
            ("torch.ops.lab.blur(\n        x,  # (\n        wrap=", "bool wrap=False"),
            ("torch.ops.lab.scale(x, ", "float by=2.0"),
        ]:
            with self.subTest(typed=typed):
                text = f"{MODEL}\ndef other(x):\n    y = {typed}"
                shown = self.ask("signatureHelp", "model.py", f"y = {typed}|", text)
                [signature] = shown["signatures"]
                begin, end = signature["parameters"][shown["activeParameter"]]["label"]
                self.assertEqual(signature["label"][begin:end], expected)
        self.assertIsNone(self.ask("signatureHelp", "model.py", "forward(|x"))


class RobustnessTest(Base):
    def error_of(self, *bodies):
        self.client.write(*bodies)
        return self.client.response()["error"]["code"]

    def test_the_life_cycle(self):
        client = self.connect()
        self.assertEqual(client.request("shutdown")["error"]["code"], -32002)
        client.initialize()
        self.assertEqual(client.request("initialize", {})["error"]["code"], -32600)
        self.assertIsNone(client.request("shutdown")["result"])
        self.assertEqual(client.request("textDocument/hover")["error"]["code"], -32600)
        client.notify("exit", None)
        self.assertEqual(client.process.wait(), 0)
        self.start().notify("exit", None)
        self.assertEqual(self.client.process.wait(), 1)

    def test_malformed_messages_get_errors_and_change_nothing(self):
        client = self.start()
        client.open("a.txt", QUIET)
        hover = {"id": 1, "method": "textDocument/hover"}
        at = {
            "textDocument": {"uri": client.uri("a.txt")},
            "position": {"line": -1, "character": 0},
        }
        for body, code in [
            (b"{", -32700),
            (b"", -32700),
            (b"\xff", -32700),
            (b'{"id":' + b"[" * 100_000 + b"]" * 100_000 + b"}", -32700),
            ([1], -32600),
            ({"id": 1, "method": 5}, -32600),
            ({"id": {}, "method": "shutdown"}, -32600),
            ({"id": "a", "method": "nope"}, -32601),
            (hover, -32602),
            ({**hover, "params": at}, -32602),
        ]:
            with self.subTest(code=code):
                self.assertEqual(self.error_of(body), code)
        client.change("a.txt", {"text": ""}, {"range": {}, "text": ""})
        client.change("never.txt", {"text": ""})
        client.notify("textDocument/didOpen", [])
        for header in (b"Content-Length: x", b"Content-Length: 99999999999"):
            client.write_raw(b"noise\r\n\r\n" + header + b"\r\n\r\n")
            self.assertEqual(client.response()["error"]["code"], -32700)
        self.assertEqual(self.codes("a.txt"), ["no-effect"])

    def test_a_request_can_be_cancelled(self):
        self.start()
        cancel = {"method": "$/cancelRequest", "params": {"id": 77}}
        self.assertEqual(self.error_of({"id": 77, "method": "textDocument/hover"}, cancel), -32800)
        self.client.write(cancel)
        self.assertEqual(self.codes("ops.cpp"), [])

    def test_every_prefix_of_a_file_gets_answers(self):
        client = self.start()
        for name, text in [("ops.cpp", OPS), ("fakes.py", FAKES), ("kernels.h", KERNELS)]:
            client.open(name, "")
            for size in range(0, len(text), 7):
                client.change(name, {"text": text[:size]})
                end = {"line": size, "character": size}
                for what in ("hover", "signatureHelp", "implementation"):
                    client.ask(what, name, position=end)
                client.ask("codeAction", name, range={"start": end, "end": end})
            client.change(name, {"text": text})
        client.settle()
        self.assertEqual((client.others, any(client.diagnostics.values())), ([], False))


if __name__ == "__main__":
    harness.main()
