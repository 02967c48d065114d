"""Let in only the reviewer's own pages.

Every address begins with a secret key, which also serves as the token against forged requests.
A cookie would not do: browsers send it to every port of the machine, and so to other users.
"""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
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
        elif not secrets.compare_digest(
            (shift_path_info(environ) or "").encode(), self.key.encode()
        ):
            reason = "Open the whole address that `lexbuilder serve` printed when it last started."
        else:
            return self.app(environ, start_response)
        return Response(reason, 403, HEADERS)(environ, start_response)
