"""A small client of `schemacheck server`, for the benchmark and the tests."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path
from typing import Any

Message = dict[str, Any]


class Client:
    def __init__(self, command: Path, root: Path) -> None:
        self.root = root
        self.process = subprocess.Popen(
            [command, "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.diagnostics: dict[str, list[Message]] = {}  # by URI, as last published
        self.others: list[Message] = []  # what else the server has sent unasked
        self.last_id = 0

    def close(self) -> int:
        """Gives the server's exit status."""
        self.input.close()
        self.output.read()
        self.output.close()
        return self.process.wait()

    def uri(self, name: str) -> str:
        return (self.root / name).as_uri()

    def write(self, *bodies: object) -> None:
        """Sends messages, or the bytes of their bodies, in one piece."""
        encoded = [b if isinstance(b, bytes) else json.dumps(b).encode() for b in bodies]
        self.write_raw(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(b), b) for b in encoded))

    def write_raw(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def read(self) -> Message:
        length = int(self.output.readline().split(b":")[1])
        self.output.readline()
        message: Message = json.loads(self.output.read(length))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        elif "method" in message:
            self.others.append(message)
        return message

    def response(self) -> Message:
        while "method" in (message := self.read()):
            pass
        return message

    def notify(self, method: str, params: object) -> None:
        self.write({"jsonrpc": "2.0", "method": method, "params": params})

    def request(self, method: str, params: object = None) -> Message:
        self.last_id += 1
        self.write({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})
        response = self.response()
        assert response["id"] == self.last_id, response
        return response

    def initialize(self, **params: object) -> Message:
        params = {"rootUri": self.root.as_uri(), "capabilities": {}, **params}
        result: Message = self.request("initialize", params)["result"]
        self.notify("initialized", {})
        return result

    def settle(self) -> None:
        """Waits until all that was sent has had its effect."""
        self.request("$/unknown")

    def open(self, name: str, text: str) -> None:
        item = {"uri": self.uri(name), "languageId": "", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def change(self, name: str, *changes: Message, version: int = 2) -> None:
        document = {"uri": self.uri(name), "version": version}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def ask(self, what: str, name: str, **params: object) -> Any:
        params["textDocument"] = {"uri": self.uri(name)}
        return self.request(f"textDocument/{what}", params)["result"]
