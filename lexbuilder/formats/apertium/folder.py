"""The files of an export: an overlay with its build script, or pieces to paste into a pair."""

import shlex
from pathlib import Path

from lexbuilder.formats.apertium import dix_writer, lrx_writer
from lexbuilder.formats.apertium.additions import Additions
from lexbuilder.formats.apertium.pair import Pair

# It opens each file, and tells an earlier export from the user's own files.
MARK = "Written by lexbuilder export"
_XML = f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {MARK} -->\n'

_SCRIPT = r"""
set -eu
if [ ! -f "$stock" ]; then
    echo "Name the pair's mode file: sh build.sh /usr/share/apertium/modes/PAIR.mode" >&2
    exit 1
fi
name=$(basename "$stock")
pipeline=$(grep -v '^#' "$stock" | tr '|' '\n')
cd "$(dirname "$0")"
mkdir -p compiled modes

quoted() { printf "'%s'" "$(printf %s "$PWD/compiled/$1" | sed "s/'/'\\\\''/g")"; }
last_word() { eval "set -- $(printf %s "$1" | sed 's/\$[12]//')"; shift $(($# - 1)); file=$1; }

# Apertium's tools fail on an empty dictionary or set of rules, so those are passed over.
has_entries() { grep -q '^<e ' "$1.dix"; }
# lrx-comp slows sharply as rules are added, so they are compiled in parts. Empty lines part words.
parts_of() {
    grep -q '^<rule ' "$1.lrx" || return 0
    awk -v name="$1" '
        !part { head = head $0 "\n" }
        !part && !/^<rules>/ { next }
        !part || (!NF && cost > 5000) {
            if (part) { print "</rules></lrx>" > file; close(file) }
            part += 1; cost = 0; print name "." part
            file = "compiled/" name "." part ".lrx"; printf "%s", head > file; next
        }
        /^<rule / { cost += 1 }
        /^ <seq / { cost += 10 }
        { print > file }' "$1.lrx"
}
sel=$(parts_of sel) defaults=$(parts_of defaults)
{
    for one in lr:bil rl:gen lr:ana; do
        dix=${one#*:}
        ! has_entries "$dix" || echo lt-comp "${one%:*}" "$dix.dix" "compiled/$dix.added.bin"
    done
    for part in $sel $defaults; do echo lrx-comp "compiled/$part.lrx" "compiled/$part.bin"; done
} | xargs -L 1 -P "$(getconf _NPROCESSORS_ONLN)" sh -c \
    'said=$("$@" 2>&1) || { printf "%s\n" "$said" >&2; exit 1; }' compile || exit 1

extend() {
    if has_entries "$1"; then
        last_word "$stage"
        lt-append "$file" "compiled/$1.added.bin" "compiled/$1.bin" > /dev/null
        options=$(printf %s "$stage" | sed -E 's/^( *[^ ]+( +[-$][^ ]*)*).*/\1/')
        stage="$options $(quoted "$1.bin") "
    fi
}
add_rules() { for part in $1; do mode="$mode| lrx-proc -m $(quoted "$part.bin") "; done; }

mode='' at=analysis
while IFS= read -r stage; do
    [ -n "$mode" ] || extend ana
    case $at:$stage in
        analysis:*lt-proc*' -b '*) extend bil; mode="$mode|$stage"; add_rules "$sel"
            at=selection; continue ;;
        selection:*lrx-proc*) ;;
        selection:*) add_rules "$defaults"; at=transfer ;;
    esac
    case $at:$stage in transfer:*lt-proc*'$1'*) extend gen; at=end ;; esac
    [ -z "$stage" ] || mode="$mode|$stage"
done <<END
$pipeline
END
if [ $at != end ]; then
    echo "$stock has no bilingual dictionary and generator that lt-proc runs." >&2
    exit 1
fi
printf '%s\n' "${mode#|}" > "modes/$name"
echo "Built. Translate with: apertium -d '$PWD' ${name%.mode}"
"""

_README = """\
<!-- {mark} -->
# A lexicon for Apertium

This folder adds to an installed pair, and changes none of its files. It needs the pair,
`lt-comp`, `lt-append` and `lrx-comp` (in Debian: `lttoolbox-dev` and `apertium-lex-tools-dev`).
{warning}
In this folder, run:

```sh
sh build.sh{argument}
apertium -d . {name} < input.txt
```

Build again after you edit or move the folder. If the pair is elsewhere, give `build.sh` its mode
file. Export again after the pair is updated, since the entries are fitted to it.

| File | Holds |
| --- | --- |
| `ana.dix` | the words and terms that its analyser lacks; check those that are marked `guessed` |
| `bil.dix` | the translations that the pair lacks |
| `gen.dix` | the forms that its generator lacks; check those that are marked `guessed` |
| `sel.lrx` | cue words for each translation; these rules run before the pair's own |
| `defaults.lrx` | each word's usual translation, for when no other rule has chosen |
"""
_UNCHECKED = """
No pair was found when this was written, so nothing here was checked against one. Export again
where the pair is installed, to get verbs, adjectives, plurals and better cues. Below, put the
name of your pair's mode for PAIR; `apertium -l` lists them.
"""

_PASTING = """\
<!-- {mark} -->
# What {name} lacks

Paste each piece into the pair's sources, then run `make` and the pair's tests.

| File | Goes into |
| --- | --- |
| `analyser-paradigms.xml` | the end of `<pardefs>` in the source's monolingual `.dix` |
| `analyser-entries.xml` | the main `<section>` of that file |
| `bilingual-entries.xml` | the main `<section>` of the bilingual `.dix` |
| `generator-paradigms.xml` | the end of `<pardefs>` in the target's monolingual `.dix` |
| `generator-entries.xml` | the main `<section>` of that file |
| `selection-sequences.xml` | `<def-seqs>` in this direction's `.lrx`, ahead of `<rules>` |
| `selection-rules.xml` | `<rules>` in that file |

- The bilingual entries have the {side} side for the source. All entries are restricted to this
  direction, so the other one stays as it is.
- Check the entries that are marked `guessed`.
- The weights take the pair's own rules to weigh between 0.1 and 2. Cues weigh 3 or more.
- A `<remove>` with no cue keeps a new translation out of the contexts that have none, or
  overrules a default rule of the pair's, which you may delete instead.
"""


def overlay(additions: Additions, mode: Path | None) -> dict[str, str]:
    stock = shlex.quote(str(mode)) if mode else "''"
    pairings = dix_writer.bilingual_entries(additions.pairings)
    analysed = dix_writer.monolingual_entries(additions.headwords, "LR")
    generated = dix_writer.monolingual_entries(additions.inflected, "RL")
    return {
        "README.md": _README.format(
            mark=MARK,
            warning="" if mode else _UNCHECKED,
            argument="" if mode else " /usr/share/apertium/modes/PAIR.mode",
            name=mode.stem if mode else "PAIR",
        ),
        "build.sh": f"#!/bin/sh\n# {MARK}\nstock={stock}\n[ $# = 0 ] || stock=$1{_SCRIPT}",
        "ana.dix": _XML + dix_writer.dictionary(*analysed),
        "bil.dix": _XML + dix_writer.dictionary("", pairings),
        "gen.dix": _XML + dix_writer.dictionary(*generated),
        "sel.lrx": _XML + lrx_writer.document(additions.rules),
        "defaults.lrx": _XML + lrx_writer.document(additions.defaults),
    }


def pieces(additions: Additions, pair: Pair) -> dict[str, str]:
    paradigms, entries = dix_writer.monolingual_entries(additions.inflected, "RL")
    new_paradigms, new_entries = dix_writer.monolingual_entries(additions.headwords, "LR")
    rules = sorted(additions.rules + additions.defaults, key=lambda rule: rule.lemma)
    found = {
        "analyser-paradigms": new_paradigms,
        "analyser-entries": new_entries,
        "bilingual-entries": dix_writer.bilingual_entries(additions.pairings, pair.source_is_left),
        "generator-paradigms": paradigms,
        "generator-entries": entries,
        "selection-sequences": lrx_writer.GAP_SEQUENCE,
        "selection-rules": lrx_writer.elements(rules),
    }
    side = "left" if pair.source_is_left else "right"
    return {
        "PASTING.md": _PASTING.format(mark=MARK, name=pair.mode.stem, side=side),
        **{f"{name}.xml": f"<!-- {MARK} -->\n{text}" for name, text in found.items()},
    }
