"""Talks to a service on behalf of the command line."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path

import httpx

from weald.errors import Exit, WealdError
from weald.folder.documents import Document, parse_document
from weald.folder.events import Event
from weald.server.home import Home

_TIMEOUT = httpx.Timeout(300, connect=10)
_STREAM_TIMEOUT = httpx.Timeout(60, connect=10)  # A stream has a heartbeat.
_PROXY_FAILURES = (
    HTTPStatus.BAD_GATEWAY,
    HTTPStatus.SERVICE_UNAVAILABLE,
    HTTPStatus.GATEWAY_TIMEOUT,
)


class UnreachableError(WealdError):
    """The service does not answer now, but may later."""

    def __init__(self, url: str, why: object) -> None:
        super().__init__(f"Cannot reach a service at {url}: {why}. Does it run?", Exit.SYSTEM)


class Client:
    def __init__(self, url: str, http: httpx.Client) -> None:
        self.url = url
        self._http = http

    @classmethod
    @contextmanager
    def connect(cls, url: str | None) -> Iterator["Client"]:
        """Without `url` it finds the service of `runs/`. It guesses no port: on a shared machine
        that could be another user's, who would get the token.
        """
        home = Home(Path("runs"))
        own_url = home.url() if home.is_occupied() else None
        link = _parse(url or own_url)
        url = str(link.copy_with(query=None, fragment=None)).rstrip("/")
        token = link.params.get("token") or os.environ.get("WEALD_TOKEN", "").strip()
        token = token or (url == own_url and home.stored_token())
        if not (token and token.isascii() and token.isprintable()):
            raise WealdError(
                "The service needs its token. Set WEALD_TOKEN, or give --url the whole link that "
                "`weald serve` printed."
            )
        with httpx.Client(
            base_url=f"{url}/api/v1/",
            headers={"Authorization": f"Bearer {token}"},
            timeout=_TIMEOUT,
            # A site's proxy cannot reach this machine's own ports, and should not see the token.
            trust_env=link.host not in ("localhost", "127.0.0.1", "::1"),
        ) as http:
            yield cls(url, http)

    def get(self, path: str) -> Document:
        with self._reaching():
            return self._document(self._http.get(path))

    def submit(self, body: Mapping[str, object], case: Path) -> Document:
        with self._reaching():
            headers = {"Content-Type": "application/json"}
            reply = self._http.post("runs", content=json.dumps(body), headers=headers)
            return self._document(reply, case)

    def events(self, run_id: str, after: int) -> Iterator[Event | None]:
        """None stands for a sign of life without an event."""
        path, headers = f"runs/{run_id}/events", {"Last-Event-ID": str(after)}
        with (
            self._reaching(),
            self._http.stream("GET", path, headers=headers, timeout=_STREAM_TIMEOUT) as reply,
        ):
            if not reply.is_success:
                self._document(reply)
            rest = b""
            for block in reply.iter_bytes():
                yield None
                *lines, rest = (rest + block).split(b"\n")
                for line in lines:
                    if line.startswith(b"data:") and (event := parse_document(line[5:])):
                        yield event

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.RequestError as error:
            raise UnreachableError(self.url, str(error).rstrip(".") or "no answer") from error

    def _document(self, reply: httpx.Response, case: Path | None = None) -> Document:
        document = parse_document(reply.read())
        if reply.is_success and document is not None:
            return document
        if reply.status_code == HTTPStatus.UNAUTHORIZED:
            raise WealdError(f"{self.url} refused the token. Use the one in the link it printed.")
        if document is None or not isinstance(document.get("errors"), list):
            if reply.status_code in _PROXY_FAILURES:
                raise UnreachableError(self.url, reply.reason_phrase)
            raise WealdError(f"{self.url} is no weald service: it answers {reply.status_code}.")
        lines = [
            f"{case}:{fault['line']}:{fault['column']}: " * bool(fault["line"]) + fault["message"]
            for fault in document["errors"]
        ]
        raise WealdError("\n".join(lines), Exit.BAD_INPUT if reply.is_client_error else Exit.SYSTEM)


def _parse(url: str | None) -> httpx.URL:
    if url is None:
        raise WealdError(
            "No service serves runs/ here. Start one with `weald serve`, or name one with --url."
        )
    try:
        link = httpx.URL(url if "://" in url else f"http://{url}")
        if link.scheme in ("http", "https") and link.host and (link.port or 0) < 65536:
            return link
    except (httpx.InvalidURL, ValueError):
        pass
    raise WealdError(f'--url takes a link such as http://127.0.0.1:8642, but got "{url}".')
