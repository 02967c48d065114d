"""Time `tag` on a lexicon: one sentence, 5,000 lines beside ingesting them, and a long run.

python benchmarks/tagging.py DATABASE TEXT WORK
"""

import sys
from pathlib import Path

from measuring import lexbuilder

database, text, work = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
lines = [line for line in text.read_text("utf-8").split("\n") if line and line[0] != "<"]
parts = {"one sentence": [lines[10][:150]], "5,000 lines": lines[:5000], "all": lines}
for name, own in parts.items():
    file = work / "tagged.txt"
    file.write_text("\n".join(own) + "\n", "utf-8")
    words = sum(len(line.split()) for line in own)
    best = min(lexbuilder("tag", file, "--db", database) for _ in range(1 if name == "all" else 3))
    print(f"tag, {name}: {best.seconds:.2f} s, {words / best.seconds:,.0f} words a second")
    if name == "all":
        print(f"memory: {best.memory * 1024:.0f} MB")
    if name == "5,000 lines":
        (work / "ingested.db").unlink(missing_ok=True)
        done = lexbuilder("ingest", file, "--lang", "en", "--db", work / "ingested.db")
        print(f"ingest, {name}: {done.seconds:.2f} s")
