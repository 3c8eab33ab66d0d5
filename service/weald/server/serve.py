"""`weald serve`: takes the data folder and a port, says how to get there, and answers."""

import errno
import ipaddress
import logging
import os
import re
import signal
import socket
import sys
from types import FrameType
from urllib.parse import quote

import uvicorn
from starlette.types import ASGIApp

from weald.display import console
from weald.errors import WealdError
from weald.folder.run_folder import RunFolder
from weald.installation import Installation
from weald.launch.user import user_name
from weald.server.home import Home
from weald.server.service import Service
from weald.server.settings import Settings
from weald.server.web.app import make_app
from weald.server.web.credentials import Credentials
from weald.server.web.pages import Pages

_USUAL_PORT = 8642
_PREFIX = re.compile(r"(/[\w@~+-][\w.@~+-]*)*", re.ASCII)


def serve(settings: Settings, host: str, port: int | None, prefix: str) -> None:
    installation = Installation.current()
    _ = installation.engine  # Its absence is better told now than at the first submission.
    _expect_data_folder(settings)
    home = Home(settings.data)
    with home.occupied(), _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        prefix = _fill_in(prefix, port)
        token = _take_token() or home.lasting_token()
        credentials = Credentials(token)
        pages = Pages(installation.dashboard, credentials)
        service = Service(settings)
        app = make_app(service, credentials, pages, prefix)

        place = _reachable(address)
        home.announce(f"http://{place}:{port}{prefix}")
        console.say(f"Serving the runs in {settings.data}. Open this link:")
        console.say(f"  http://{place}:{port}{prefix}/?token={quote(token, safe='')}")
        console.say("From a laptop, first open a tunnel, and then the link with 127.0.0.1 in it:")
        console.say(f"  ssh -L {port}:{place}:{port} {user_name()}@{socket.gethostname()}")
        console.say("Ctrl-C ends the service. Runs go on, and queued jobs wait for its next start.")
        if not ipaddress.ip_address(address).is_loopback:
            console.warn("Other machines can reach this port, and its traffic is not encrypted.")
        if not pages.is_built:
            console.warn("The dashboard is not built. Run `make build`.")
        service.start()
        _Server(app, service).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, service: Service) -> None:
        logging.basicConfig(format="%(message)s", level=logging.WARNING)
        # The access log is off, since the link has the token in it.
        config = uvicorn.Config(
            app,
            interface="asgi3",
            loop="uvloop",  # These two are written in C, and take less from the runs.
            http="httptools",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        self._service = service
        # A thread that indexes would otherwise keep each request waiting 5 ms for every read.
        sys.setswitchinterval(0.0005)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.handle_exit)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Being told to end is no failure, so the signal is not raised again."""
        if not self.should_exit:
            logging.getLogger("uvicorn.error").disabled = True  # It reports each stream it cuts.
            self._service.close()
        self.force_exit, self.should_exit = self.should_exit, True


def _expect_data_folder(settings: Settings) -> None:
    data = settings.data
    if data.exists() and not data.is_dir():
        raise WealdError(f"{data} is a file. --data takes the folder that holds the run folders.")
    if RunFolder(data).holds_run():
        raise WealdError(f"{data} is a run itself. Serve the folder above it: --data {data.parent}")
    for path in settings.plugin_paths:
        if not path.is_dir():
            raise WealdError(f"--plugin-path takes a folder, but there is none at {path}.")
    if settings.image is not None and not settings.image.exists():
        raise WealdError(f"There is no image at {settings.image}.")


def _take_token() -> str:
    """Removes it from the environment, which every job inherits."""
    token = os.environ.pop("WEALD_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        raise WealdError("WEALD_TOKEN goes into a header, so it must be printable ASCII.")
    return token


def _listen(host: str, port: int | None) -> socket.socket:
    """Without a port it takes the usual one, or a free one if another user has that."""
    try:
        wanted = _USUAL_PORT if port is None else port
        places = socket.getaddrinfo(host, wanted, type=socket.SOCK_STREAM)
        family, *_, address = min(places, key=lambda place: place[0] != socket.AF_INET)
        listener = socket.create_server(address, family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        if port is None and getattr(error, "errno", None) == errno.EADDRINUSE:
            return _listen(host, 0)
        raise WealdError(
            f"Cannot listen on port {wanted} of {host}: {error}. Give another --host or --port; "
            "--port 0 picks a free one."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _reachable(address: str) -> str:
    if ipaddress.ip_address(address).is_unspecified:
        return "127.0.0.1" if "." in address else "[::1]"
    return address if "." in address else f"[{address}]"


def _fill_in(prefix: str, port: int | None) -> str:
    filled = prefix.replace("{host}", socket.gethostname()).replace("{port}", str(port))
    filled = f"/{filled.strip('/')}".rstrip("/")
    if not _PREFIX.fullmatch(filled):
        raise WealdError(f'--prefix takes a path such as /node/login1/8642, but got "{prefix}".')
    return filled
