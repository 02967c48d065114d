"""Let in only the reviewer's own pages.

Every address begins with a secret key, which also serves as the token against forged requests.
A cookie would not do: browsers send it to every port of the machine, and so to other users.
"""

import os
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug import Response
from werkzeug.sansio.utils import host_is_trusted

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_SOCKETS = Path("/proc/net/tcp")
_CONNECTED = ("0100007F:{REMOTE_PORT:04X}", "0100007F:{SERVER_PORT:04X}", "01")
_HOSTS = ["127.0.0.1", "localhost"]


@dataclass
class Guard:
    app: WSGIApplication
    key: str

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        host = environ.get("HTTP_HOST", "")
        own, reads = f"http://{host}", environ["REQUEST_METHOD"] in ("GET", "HEAD")
        if not host_is_trusted(host, _HOSTS):
            reason = f"These pages answer only at {' and '.join(_HOSTS)}."
        elif environ.get("HTTP_ORIGIN", own if reads else None) != own:
            reason = "The request did not come from these pages, and nothing was done."
        elif reads and environ.get("PATH_INFO") == "/" and _is_from_this_user(environ):
            return Response("", 303, {**HEADERS, "Location": f"/{self.key}/"})(
                environ, start_response
            )
        elif not secrets.compare_digest(
            (shift_path_info(environ) or "").encode(), self.key.encode()
        ):
            reason = "Open the whole address that `lexbuilder serve` printed when it last started."
        else:
            return self.app(environ, start_response)
        return Response(reason, 403, HEADERS)(environ, start_response)


def _is_from_this_user(environ: WSGIEnvironment) -> bool:
    """Linux tells who owns the other end, so there the bare address can lead to the key."""
    if environ.get("HTTP_SEC_FETCH_SITE", "none") != "none" or not _SOCKETS.exists():
        return False
    ports = {name: int(environ.get(name) or 0) for name in ("REMOTE_PORT", "SERVER_PORT")}
    wanted = [part.format(**ports) for part in _CONNECTED]
    rows = map(str.split, _SOCKETS.read_text().splitlines())
    return any(row[1:4] == wanted and int(row[7]) == os.getuid() for row in rows)
