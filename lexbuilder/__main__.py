"""Start the command line."""

import errno
import gc
import os
import sys

from lexbuilder.errors import NO_ROOM

# The stages import more, and make many objects with few cycles. Python's default is 700.
_OBJECTS_BETWEEN_SEARCHES = 200_000


def main() -> None:
    # Searching freshly imported modules for garbage would take a fifth of a short command's time.
    gc.disable()
    from lexbuilder.cli import app

    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_SEARCHES)
    gc.enable()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    status: str | int | None = None
    try:
        try:
            app(prog_name="lexbuilder")
        except SystemExit as ending:
            status = ending.code
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in {*NO_ROOM, errno.EPIPE}:
            raise
        # Python would try the rest of the output again at exit, and report that too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        told = f"error: {error.strerror}, so the output is cut short. Make room on the disk."
        status = status or (told if error.errno in NO_ROOM else 1)
    finally:
        gc.freeze()  # So would the search at exit.
    sys.exit(status)


if __name__ == "__main__":
    main()
