"""Which of the files that a chapter reads go with its notebook and its Run buttons."""

import re
from pathlib import PurePosixPath

from sphinx.application import Sphinx

from ..build.course import Course
from ..build.drafts import FILL, Draft
from ..project.fingerprints import fingerprint


def note_files(app: Sphinx, draft: Draft) -> None:
    shared, page = Course.of(app).shared_files, draft.page
    if draft.chapter.runs:
        page.shared_files = [file for file in draft.results.data_files if file in shared]
        page.has_private_files = len(page.shared_files) < len(draft.results.data_files)
        return
    # Nothing was watched running, so the code's own words must tell.
    code = "\n".join(cell.code for cell in draft.chapter.cells)
    for file in shared:
        path = PurePosixPath(file)
        name = (
            rf"(import|from) {re.escape(path.stem)}\b"
            if path.suffix == ".py"
            else re.escape(path.name)
        )
        if re.search(name, code):
            page.shared_files.append(file)
            page.inputs[file] = fingerprint(draft.root / file)


def setup(app: Sphinx) -> None:
    app.connect(FILL, note_files)
