"""Stand-ins for S3 on loopback."""

import contextlib
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


def use_bucket(instance, port):
    """With dummy keys and no look at a cloud's metadata service, boto contacts nothing but that port."""
    instance.env = {name: value for name, value in instance.env.items() if not name.startswith("AWS_")} | {
        "KINDRED_STORAGE": "s3://kindred/site",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "no_proxy": "127.0.0.1",
    }


class _Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        self.server.answering.wait()
        with contextlib.suppress(ConnectionError):
            super().handle()

    def translate_path(self, path):
        return str(self.server.folder / urlsplit(path).path.removeprefix("/kindred/site/"))

    def do_GET(self):
        if not (wanted := self.headers["Range"]):
            return super().do_GET()
        first, _, last = wanted.removeprefix("bytes=").partition("-")
        with open(self.translate_path(self.path), "rb") as file:  # noqa: PTH123
            file.seek(int(first))
            return self._reply(206, file.read(int(last) - int(first) + 1 if last else -1))

    def do_PUT(self):
        self.server.received += len(self.rfile.read(int(self.headers["Content-Length"])))
        self._reply(200)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"] or 0))
        is_start = "uploads" in parse_qs(urlsplit(self.path).query, keep_blank_values=True)
        self._reply(200, b"<Result><UploadId>1</UploadId></Result>" if is_start else b"<Result/>")

    def _reply(self, status, body=b""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def mock_s3(instance):
    """Serves what is in the instance's storage folder as its bucket, and only counts the bytes that it is sent.

    While `answering` is cleared, it accepts connections and says nothing.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.folder, server.answering, server.received = instance.folder / "bucket", threading.Event(), 0
        shutil.move(instance.home / "storage", server.folder)
        server.answering.set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        use_bucket(instance, server.server_port)
        try:
            yield server
        finally:
            server.answering.set()
            server.shutdown()
