"""Downloads, against a server on the loopback interface."""

import hashlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from wuglab.datasets import InputError
from wuglab.datasets.download import fetch

CONTENT = b"word\tcount\nwug\t2\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path == "/missing.tsv":
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(CONTENT[:5] if self.path == "/cut.tsv" else CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        thread = Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def test_downloads_once(server, tmp_path):
    paths = [fetch(f"{server.url}/words.tsv", SHA256, tmp_path) for _ in range(2)]
    assert [path.read_bytes() for path in paths] == [CONTENT, CONTENT]
    assert server.requests == ["/words.tsv"]


def test_defaults_to_the_users_cache(server, tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / name)
    assert fetch(f"{server.url}/words.tsv", SHA256).parent == tmp_path.resolve() / "wuglab"


def test_replaces_a_damaged_copy(server, tmp_path):
    fetch(f"{server.url}/words.tsv", SHA256, tmp_path).write_bytes(b"damaged")
    assert fetch(f"{server.url}/words.tsv", SHA256, tmp_path).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("name", "sha256"), [("words.tsv", "0" * 64), ("missing.tsv", SHA256), ("cut.tsv", SHA256)]
)
def test_failure_is_one_error_and_leaves_nothing(server, tmp_path, name, sha256):
    with pytest.raises(InputError, match=f"could not fetch .*{name}"):
        fetch(f"{server.url}/{name}", sha256, tmp_path)
    assert not list(tmp_path.iterdir())
