"""Start the command line."""

import gc
import sys


def main() -> None:
    # Searching freshly imported modules for garbage would take a fifth of a short command's time.
    gc.disable()
    from lexbuilder.cli import app

    gc.freeze()
    gc.enable()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="lexbuilder")
    finally:
        gc.freeze()  # So would the search at exit.


if __name__ == "__main__":
    main()
