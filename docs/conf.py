"""Sphinx's settings. `make docs` builds the site, and needs no network."""

import logging
import shutil
import sys
from pathlib import Path

from pygments.lexers import TextLexer

import mvsc_toolbox

sys.path.insert(0, str(Path(__file__).with_name("_ext")))

project = "mvsc_toolbox"
copyright = author = "The mvsc_toolbox developers"
version = release = mvsc_toolbox.__version__

extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "myst_parser",
    "numpydoc",
    "sphinx_gallery.gen_gallery",
    "sphinxarg.ext",
    "equations",
    "reference_pages",
    "repository_links",
]
exclude_patterns = ["_build"]
default_role = "py:obj"

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3

add_module_names = False
# scikit-learn adds these to the estimator, with links into its own manual.
autodoc_default_options = {"exclude-members": "set_fit_request, set_predict_request"}
autodoc_inherit_docstrings = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autosummary_generate = False
numpydoc_show_class_members = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"{project} {release}"
html_math_renderer = "mathml"
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_copy_source = False

sphinx_gallery_conf = {
    "examples_dirs": "../examples/tutorials",
    "gallery_dirs": "generated/tutorials",
    "filename_pattern": r"plot_\d",
    "within_subsection_order": "FileNameSortKey",
    "abort_on_example_error": True,
    "run_stale_examples": True,  # building the manual is the tutorials' test
    "capture_repr": (),
    "download_all_examples": False,
    "write_computation_times": False,
}
if shutil.which("octave-cli") is None:
    sphinx_gallery_conf["filename_pattern"] = r"plot_\d(?!_port_a_script)"
    sys.stderr.write("SKIPPED: the tutorial 'Port a MATLAB script' needs GNU Octave to run.\n")

logging.getLogger("fontTools").setLevel(logging.WARNING)  # it reports every step of saving a PDF


def setup(app):
    """Show CSV files as plain text."""
    app.add_lexer("csv", TextLexer)
