"""Show what each piece of hand tuning gains, by running a command with and without it.

python benchmarks/tuning.py DATABASE TEXT WORK
"""

import sys
from pathlib import Path

from measuring import measure

database, text, work = sys.argv[1], sys.argv[2], Path(sys.argv[3])
MAIN = "from lexbuilder.__main__ import main; main()"
PLAIN = "from lexbuilder.cli import app; app()"
UNPAUSED = "import gc; gc.disable = lambda: None; " + PLAIN
UNTRIMMED = "import lexbuilder.memory as m; m.give_back = lambda: None; " + MAIN
MSGSPEC = (
    "import orjson, msgspec; dumps = orjson.dumps; orjson.dumps = lambda x, *a, **k: "
    "msgspec.json.encode(x.tolist()) if hasattr(x, 'tolist') else dumps(x, *a, **k); " + MAIN
)
fresh = ["--lang", "en", "--db", work / "tuning.db"]
export = ["export", work / "tuning.json", "--include-proposed", "--force", "--db", database]
for name, codes, command in [
    ("the collector's settings at the start", (MAIN, PLAIN), ["status", "--db", database]),
    ("pausing the collector", (PLAIN, UNPAUSED), export),
    ("orjson for pair counts", (MAIN, MSGSPEC), ["ingest", text, *fresh]),
    ("giving memory back", (MAIN, UNTRIMMED), ["build", text, *fresh]),
]:
    cells = []
    for code in codes:
        (work / "tuning.db").unlink(missing_ok=True)
        done = measure(sys.executable, "-c", code, *command)
        cells.append(f"{done.seconds:.2f} s, {done.memory:.2f} GB")
    print(f"| {name} | `{command[0]}` | {' | '.join(cells)} |")
