"""Put the pages' own controls in the place of the options and commands that a message names."""

import re

from flask import Blueprint
from markupsafe import Markup

blueprint = Blueprint("remedies", __name__)

# Each of these has the same label on every page.
_CONTROLS = {
    "--lang": "Language",
    "--to": "Into",
    "--encoding": "Encoding",
    "--reviewer": "Filled in by",
    "--label": "Label",
    "--example": "Split off",
    "--include-proposed": "Include what is only proposed",
    "--commonest": "Give an ambiguous word its main translation",
    "--include-forbidden": "Include forbidden terms",
    "--prefix": "Begins with",
    "--min-frequency": "Frequency ≥",
    "--min-senses": "Senses ≥",
    "--min-confidence": "Confidence ≥",
    "lexbuilder build": "Build",
    "lexbuilder ingest": "Build",
    "lexbuilder review": "Terms",
    "lexbuilder show": "Terms",
    "lexbuilder status": "Overview",
    "lexbuilder history": "History",
    "lexbuilder import": "Files",
    "lexbuilder undo": "Undo",
    "lexbuilder sense add": "Add a sense",
    "lexbuilder induce": "Add a term",
}
# A quotation is the user's own text, and is passed over.
_PARTS = re.compile(r"""(?<!\w)(?:'[^']*'|"[^"]*")|`([^`]+)`|(?<![\w-])(--[a-z][a-z-]*)""")
_EXAMPLE = re.compile(r"(?:such as|as in) --(?:lang|to) (\S+)(?: --to (\S+))?")


@blueprint.app_template_filter()
def for_pages(message: str) -> Markup:
    """
    >>> print(for_pages("Name it with --lang, such as --lang en. See `lexbuilder history`."))
    Name it with “Language”, such as en. See “History”.
    >>> print(for_pages("No translation '--to <b>'. Try --pair."))
    No translation &#39;--to &lt;b&gt;&#39;. Try <code>--pair</code> (on the command line).
    """
    message = _EXAMPLE.sub(lambda m: "such as " + " and ".join(filter(None, m.groups())), message)
    written, end = Markup(), 0
    for match in _PARTS.finditer(message):
        if named := match[1] or match[2]:
            written += message[end : match.start()]
            written += _control(named)
            end = match.end()
    return written + message[end:]


def _control(named: str) -> Markup:
    for known, label in _CONTROLS.items():
        if f"{named} ".startswith(f"{known} "):
            return Markup("“{}”").format(label)
    return Markup("<code>{}</code>{}").format(named, " (on the command line)" * (named[0] == "-"))
