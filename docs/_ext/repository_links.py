"""Pages link to files as they lie in the repository. Make those links work on the site too."""

import os
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1]
ROOT = DOCS.parent

# Markdown files outside docs/, and their pages.
COPIES = {
    ROOT / source: DOCS / "generated" / page
    for source, page in {
        "CHANGELOG.md": "changelog.md",
        "data/README.md": "example_data.md",
        "matlab_ref/README.md": "matlab_ref.md",
        "matlab_ref/real_matlab/README.md": "real_matlab.md",
    }.items()
}
_LINK = re.compile(r"\[([^\[\]]+)\]\((?!\w+:)([^)#\s]+)(#[^)]*)?\)")


def setup(app):
    """Copy the outside pages, and change links as each page is read."""
    app.connect("builder-inited", _copy_pages)
    app.connect("source-read", _relink)
    return {"parallel_read_safe": True}


def _copy_pages(app):
    for source, page in COPIES.items():
        page.parent.mkdir(exist_ok=True)
        page.write_text(source.read_text("utf-8"), "utf-8")


def _relink(app, docname, source):
    page = DOCS / f"{docname}.md"
    home = next((file for file, copy in COPIES.items() if copy == page), page).parent

    def for_site(link):
        text, target, anchor = link[1], (home / link[2]).resolve(), link[3] or ""
        if target.is_dir():
            return text
        if target.match("examples/tutorials/plot_*.py"):
            target = DOCS / "generated" / "tutorials" / f"{target.stem}.rst"
        path = os.path.relpath(COPIES.get(target, target), page.parent)
        return f"[{text}]({Path(path).as_posix()}{anchor})"

    if page.exists():
        source[0] = _LINK.sub(for_site, source[0])
