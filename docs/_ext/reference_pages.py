"""Write the reference from the package's lists of public names, its methods and its command."""

import inspect
import re
from collections import defaultdict
from pathlib import Path
from textwrap import fill

from numpydoc.docscrape_sphinx import SphinxDocString

import mvsc_toolbox as mv
from mvsc_toolbox.cli.main import COMMANDS
from mvsc_toolbox.core.registry import get_method

FOLDER = Path(__file__).parents[1] / "generated" / "reference"

# Each page's title, and its modules as a pattern. A name goes to the first page that matches.
PAGES = {
    "own_method": ("Your own method", r"core\.(loop|registry|solution)|core\.views\.Views"),
    "data": ("Data and saved results", r"io\.(?!mat\.)|core\.views"),
    "experiments": ("Experiments", r"experiments"),
    "porting": ("Checking a port", r"parity|scanning|io\.mat|core\.order_warning"),
    "matlab_random": (
        "MATLAB names: random numbers and k-means",
        r"matlab\.(random_numbers|kmeans|litekmeans)",
    ),
    "matlab_scores": ("MATLAB names: scores", r"matlab\.\w*scores"),
    "matlab_tensors": (
        "MATLAB names: tensors and shrinkage",
        r"matlab\.(unfolding|shrinkage|tproduct)",
    ),
    "matlab_methods": (
        "MATLAB names: methods and their steps",
        r"matlab\.(\w+_(methods|subspace|variants)|coregularization|incomplete_data)",
    ),
    "matlab_helpers": ("MATLAB names: features, kernels and graphs", r"matlab"),
    "clustering": ("Clustering", r""),
}
MOVED = {"list_methods": "clustering"}

# Classes that users meet without importing them.
ALSO = {
    "own_method": ["core.registry.Method"],
    "experiments": [
        "experiments.report.Report",
        "experiments.rows.Row",
        "experiments.rows.Point",
        "experiments.statistics.Ranking",
        "experiments.reproduction.Reproduction",
    ],
    "porting": ["parity.report.ParityReport", "scanning.report.ScanReport"],
}

TRAITS = {
    "precomputed": "It takes graphs or kernels in place of features.",
    "incomplete": "It takes incomplete views.",
    "estimates_k": "It can estimate the number of clusters.",
    "predict": "It can label new samples.",
    "accelerated": "It takes ``dtype`` and ``device``.",
}


def setup(app):
    """Write the pages first, before a tutorial registers a method of its own."""
    app.connect("builder-inited", _write_pages, priority=100)
    app.connect("autodoc-process-docstring", _escape_docstring, priority=100)
    return {"parallel_read_safe": True}


def _write_pages(app):
    texts = {page: _names_page(page, names) for page, names in _names_by_page().items()}
    for module, title in ((mv.models, "Models"), (mv.plotting, "Plotting")):
        texts[title.lower()] = (
            f"{_heading(title, '=')}.. automodule:: {module.__name__}\n\n"
            + _objects(module, module.__all__)
        )
    texts["methods"] = _heading("Methods and their parameters", "=") + (
        "Each call shows the defaults. :doc:`/citations` has the papers.\n\n"
        + "".join(map(_method, mv.list_methods()))
    )
    names = (command.__name__.rpartition(".")[2] for command in COMMANDS)
    texts["command"] = _heading("The command", "=") + "".join(map(_command, names))
    FOLDER.mkdir(parents=True, exist_ok=True)
    for page, text in texts.items():
        (FOLDER / f"{page}.rst").write_text(text, "utf-8")


def _names_by_page():
    found = defaultdict(list)
    for name in sorted(mv.__all__, key=str.lower):
        if callable(item := getattr(mv, name)):
            path = f"{item.__module__}.{name}".removeprefix("mvsc_toolbox.")
            page = next(page for page, (_, pattern) in PAGES.items() if re.match(pattern, path))
            found[MOVED.get(name, page)].append(name)
    return found


def _names_page(page, names):
    text = f"{_heading(PAGES[page][0], '=')}.. currentmodule:: mvsc_toolbox\n\n"
    text += _objects(mv, names)
    for path in ALSO.get(page, ()):
        text += f".. autoclass:: mvsc_toolbox.{path}()\n   :members:\n\n"
    if page == "clustering":
        text += ".. py:data:: __version__\n\n   The version of the package.\n"
    return text


def _objects(module, names):
    """Return a table of the names, and then the documentation of each."""
    text = ".. autosummary::\n   :nosignatures:\n\n"
    text += "".join(f"   {name}\n" for name in names) + "\n"
    for name in names:
        item = getattr(module, name)
        if inspect.isclass(item):
            text += f".. autoclass:: {name}\n   :members:\n\n"
        elif inspect.isfunction(inspect.unwrap(item)):
            text += f".. autofunction:: {name}\n\n"
        else:  # a constant's comment stands where it is defined
            text += f".. autodata:: {type(item).__module__}.{name}\n   :no-value:\n\n"
    return text


def _method(name):
    method = get_method(name)
    defaults = "".join(f", {key}={value!r}" for key, value in method.defaults.items())
    call = f'mv.cluster(views, k, "{name}"{defaults})'.replace("'", '"')
    call = fill(call, 80, initial_indent=" " * 3, subsequent_indent=" " * 7)
    lines = inspect.getdoc(method.solver).splitlines()
    _escape(lines)
    return (
        _heading(f"{method.title} (``{name}``)", "-")
        + f".. code-block:: python\n\n{call}\n\n"
        + str(SphinxDocString("\n".join(lines)))
        + "\n\n"
        + " ".join(text for trait, text in TRAITS.items() if getattr(method, trait))
        + "\n\n"
    )


def _command(name):
    return _heading(f"mvsc {name}", "-") + (
        ".. argparse::\n   :module: mvsc_toolbox.cli.main\n   :func: build_parser\n"
        f"   :prog: mvsc\n   :path: {name}\n   :nodefault:\n\n"
    )


def _heading(title, mark):
    return f"{title}\n{mark * len(title)}\n\n"


def _escape_docstring(app, what, name, item, options, lines):
    _escape(lines)


def _escape(lines):
    """Keep reStructuredText from reading the bars of |Z| as markup."""
    lines[:] = [re.sub(r"(`+[^`]+`+)|\|", lambda m: m[1] or r"\|", line) for line in lines]
