"""Start the command line."""

import gc
import sys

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
    try:
        app(prog_name="lexbuilder")
    finally:
        gc.freeze()  # So would the search at exit.


if __name__ == "__main__":
    main()
