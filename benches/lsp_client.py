"""A minimal Language Server Protocol client for one open document."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

JsonObject = dict[str, Any]

DOCUMENT_URI = "untitled:benchmark"
DOCUMENT_PARAMS: JsonObject = {"textDocument": {"uri": DOCUMENT_URI}}
END_POSITION = {"line": 10**6, "character": 0}
FULL_RANGE_PARAMS: JsonObject = {"range": {"start": {"line": 0, "character": 0}, "end": END_POSITION}}
HEADER_TERMINATOR = b"\r\n"


class LspClient:
    """Exchanges JSON-RPC messages with the server `process` over its stdin and stdout."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.server_pid = process.pid
        self.server_stdin = process.stdin
        self.server_stdout = process.stdout
        self.document_version = 0
        self.last_line_index = 0

    def send_message(self, message: JsonObject) -> None:
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        self.server_stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server_stdin.flush()

    def read_message(self) -> bytes:
        header = self.server_stdout.readline()
        content_length = int(header.split(b":")[1])
        self.server_stdout.read(len(HEADER_TERMINATOR))
        return self.server_stdout.read(content_length)

    def send_request(self, method: str, params: JsonObject) -> bytes:
        """Returns the response body undecoded, so that a measurement excludes the client's JSON parsing."""
        self.send_message({"id": 0, "method": method, "params": params})
        while True:
            body = self.read_message()
            if body.startswith(b'{"jsonrpc":"2.0","error"'):
                raise SystemExit(f"{method} failed: {body.decode()}")
            if body.startswith(b'{"jsonrpc":"2.0","result"'):
                return body

    def open_document(self, language_id: str, text: str) -> None:
        self.last_line_index = text.count("\n")
        document = {"uri": DOCUMENT_URI, "languageId": language_id, "version": 0, "text": text}
        self.send_message({"method": "textDocument/didOpen", "params": {"textDocument": document}})

    def edit_document(self) -> None:
        """Replaces the last line of the document with a comment that contains the new version number."""
        self.document_version += 1
        change = {
            "range": {"start": {"line": self.last_line_index, "character": 0}, "end": END_POSITION},
            "text": f"// {self.document_version}",
        }
        document = {"uri": DOCUMENT_URI, "version": self.document_version}
        params = {"textDocument": document, "contentChanges": [change]}
        self.send_message({"method": "textDocument/didChange", "params": params})

    def edit_and_request_hints(self) -> bytes:
        self.edit_document()
        return self.send_request("textDocument/inlayHint", DOCUMENT_PARAMS | FULL_RANGE_PARAMS)

    def read_resident_bytes(self) -> int | None:
        """Returns the resident memory of the server plus its worker processes, or None without `/proc`."""
        proc_directory = Path("/proc")
        pids = [str(self.server_pid)]
        for children_path in proc_directory.glob(f"{self.server_pid}/task/*/children"):
            pids.extend(children_path.read_text().split())
        resident_bytes = 0
        for pid in pids:
            for status_path in proc_directory.glob(f"{pid}/status"):
                for line in status_path.read_text().splitlines():
                    if line.startswith("VmRSS"):
                        resident_bytes += int(line.split()[1]) * 1024
        return resident_bytes or None


@contextmanager
def start_server(binary: str, language_id: str, text: str) -> Iterator[LspClient]:
    """Starts `binary lsp`, and yields a client that has opened a document with the content `text`."""
    with subprocess.Popen([binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        client = LspClient(process)
        client.send_request("initialize", {"capabilities": {}})
        client.open_document(language_id, text)
        yield client
        client.send_message({"method": "exit"})
