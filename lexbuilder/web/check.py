"""Check an uploaded translation against the approved terms. No file outlives its request."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from flask import Blueprint, render_template, request, send_file
from flask.typing import ResponseReturnValue

from lexbuilder.formats import finding_sheet
from lexbuilder.records.hints import Fault, Finding, by_term
from lexbuilder.web import uploads
from lexbuilder.web.visit import lang, lexicon

blueprint = Blueprint("check", __name__)

_FINDINGS_SHOWN = 300
_TERMS_SHOWN = 20


@blueprint.get("/check")
def page() -> str:
    return render_template("check.html", targets=lexicon().target_languages(lang=lang()))


@blueprint.post("/check")
def run() -> ResponseReturnValue:
    """The browser sends the files again to `download` the findings."""
    with uploads.scratch_folder() as folder:
        target = lexicon().target(request.form.get("into") or None, lang=lang())
        findings = _findings(folder, target)
        if "download" in request.form:
            finding_sheet.write(content := BytesIO(), findings)
            content.seek(0)
            return send_file(content, as_attachment=True, download_name="findings.xlsx")
        shown: list[Finding] = []
        counts = Counter[tuple[str, Fault]]()
        for finding in findings:
            counts[finding.word, finding.problem] += 1
            shown += [finding] * (len(shown) < _FINDINGS_SHOWN)
    return render_template(
        "_findings.html",
        findings=shown,
        total=counts.total(),
        terms=[(word, sum(own)) for word, own in by_term(counts)[:_TERMS_SHOWN]],
        target=target,
    )


def _findings(folder: Path, target: str) -> Iterator[Finding]:
    names = uploads.saved(folder)
    encoding = request.form.get("encoding") or "utf-8"
    files = [folder / name for name in names]
    for one in lexicon().check(files, lang=lang(), to=target, encoding=encoding):
        yield replace(one, file=one.file.removeprefix(f"{folder}{os.sep}"))
