"""Serve the pages on the loopback interface."""

import logging
import os
import secrets
import socket
from contextlib import suppress
from threading import Thread

import waitress

from lexbuilder.errors import InputError, LexbuilderError
from lexbuilder.lexicon import Lexicon
from lexbuilder.web.app import create_app
from lexbuilder.web.uploads import MAX_UPLOAD_BYTES

_HOST = "127.0.0.1"
_THREADS = 8


class Server:
    """It listens from the start, and answers once it is `run`."""

    def __init__(self, lexicon: Lexicon, port: int) -> None:
        self._lexicon, self._languages = lexicon, lexicon.languages() if lexicon.exists() else []
        key = secrets.token_urlsafe(16)
        self._app = create_app(lexicon, key)
        try:
            listening = socket.create_server((_HOST, port))
        except OSError as error:
            raise InputError(
                f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. "
                "Choose another with --port, or any free one with --port 0."
            ) from None
        self.address = f"http://{_HOST}:{listening.getsockname()[1]}/{key}/"
        # A request that waits for a thread is nothing that a reviewer could act on.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server = waitress.create_server(
            self._app, sockets=[listening], threads=_THREADS, max_request_body_size=MAX_UPLOAD_BYTES
        )

    def run(self) -> None:
        """Until Ctrl-C, which also stops any build that the pages have started."""
        try:
            self._server.run()
        finally:
            if job := self._app.config["JOB"]:
                job.cancel()

    def warm_up(self) -> None:
        """Load the text in the background."""
        Thread(target=self._load, daemon=True).start()

    def _load(self) -> None:
        # Only one language's text is kept. A page that needs it will report any error.
        with suppress(LexbuilderError):
            self._lexicon.warm_up(lang=next(iter(self._languages), None))
