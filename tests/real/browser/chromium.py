"""Runs scripts sequentially in one headless Chromium, which can connect only to this process's HTTP server."""

import json
import os
import queue
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PAGE_PATH = Path(__file__).with_name("page.html")
SCRIPT_TIMEOUT_SECONDS = 40
CHROMIUM_FLAGS = (
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--no-proxy-server",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)

OutputLines = tuple[str, ...]
# Takes a script's source and whether it is a module, and returns the lines that it logged.
ScriptRunner = Callable[[str, bool], OutputLines]


@contextmanager
def launch_chromium() -> Iterator[ScriptRunner]:
    """Starts the HTTP server and Chromium, and yields a function that runs one script."""
    script_queue: queue.Queue[bytes] = queue.Queue()
    output_queue: queue.Queue[OutputLines] = queue.Queue()

    class RequestHandler(BaseHTTPRequestHandler):
        def send_content(self, content_type: str, body: bytes) -> None:
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(body)

        def do_GET(self) -> None:
            self.send_content("text/html", PAGE_PATH.read_bytes())

        def do_POST(self) -> None:
            """Receives the output of the previous script, or null at first, and responds with the next script."""
            content_length = int(self.headers["Content-Length"])
            output_lines = json.loads(self.rfile.read(content_length))
            if output_lines is not None:
                output_queue.put(tuple(output_lines))
            self.send_content("application/json", script_queue.get())

        def log_message(self, *_arguments: object) -> None:
            """Disables the request log."""

    def run_script(source: str, is_module: bool) -> OutputLines:
        script_queue.put(json.dumps({"source": source, "isModule": is_module}).encode())
        return output_queue.get(timeout=SCRIPT_TIMEOUT_SECONDS)

    server = ThreadingHTTPServer(("127.0.0.1", 0), RequestHandler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    page_url = f"http://127.0.0.1:{server.server_port}/"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile_directory:
        command = ["chromium", *CHROMIUM_FLAGS, f"--user-data-dir={profile_directory}", page_url]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as browser_process:
            try:
                yield run_script
            finally:
                os.killpg(browser_process.pid, signal.SIGKILL)
                server.shutdown()
