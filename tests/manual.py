"""Run a page of the manual as a reader would: its blocks in order, in one scratch folder.

- Python blocks share one interpreter, and each shell block gets a shell that stops at an error.
- A block whose fence names a file, such as ```toml plan.toml, is written to that file.
- The folder has data/, examples/, matlab_ref/ and a small labelled data set, mine.mat.
- The named data sets are small synthetic files on a loopback server.
- $HOST and $PORT are the loopback address and a free port.
"""

import hashlib
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from markdown_it import MarkdownIt
from support import ROOT, make_views

from mvsc_toolbox.io.catalogue import catalogue
from mvsc_toolbox.io.mat.matfile import write_mat

_GENERATED = ("_", ".", "auto_examples", "generated")
PAGES = [
    page
    for page in [
        ROOT / "README.md",
        ROOT / "data" / "README.md",
        *sorted(ROOT.glob("docs/**/*.md")),
    ]
    if not any(part.startswith(_GENERATED) for part in page.relative_to(ROOT).parts)
]

# Commands that build, install or time the project, which no test can run from inside the suite.
SET_UP = re.compile(
    r"(\w+=\S+ )*(make|pip|git|source|bash \.ci/run|python (-m pip|benchmarks/\S+))(\s|$)"
)

_SHELLS = ("sh", "bash", "shell", "console", "shell-session")
_DIRECTIVES = ("{code-block}", "{code}", "{code-cell}", "{sourcecode}")
_SECONDS = 900


def tokens(text):
    """Yield Markdown's tokens, with those inside MyST directives such as {note}."""
    for token in MarkdownIt().parse(text):
        words = token.info.split() if token.type == "fence" else []
        if words and words[0].startswith("{") and words[0] not in _DIRECTIVES:
            yield from tokens(token.content)
        else:
            yield from [token, *(token.children or ())]


@cache
def blocks(page):
    """Return each block that runs or is a file, as (kind, text); kind may be a file's name."""
    found = []
    for token in tokens(page.read_text("utf-8")):
        words, text = token.info.split(), token.content
        if token.type == "code_block" and text.startswith("mvsc "):
            words = ["sh"]
        elif token.type != "fence":
            continue
        elif words and words[0] in _DIRECTIVES:
            words, text = words[1:], re.sub(r"\A(:[\w-]+:.*\n)+", "", text)
        if len(words) > 1 and "." in words[1]:
            found.append((words[1], text))
        elif words and words[0] in _SHELLS:
            typed = re.findall(r"^\$ ((?:.*\\\n)*.*\n)", text, re.M)
            found.append(("sh", "".join(typed) or text))
        elif words and words[0] in ("python", "py", "python3"):
            found.append(("python", text))
    return found


def commands(text):
    """Return the commands of a shell block, without their comments."""
    lines = re.sub(r"\\\n\s*", "", text).splitlines()
    return [line for line in (re.sub(r"(^|\s+)# .*", "", line).strip() for line in lines) if line]


def inline_code(page):
    """Return the code that stands inside a page's sentences and tables."""
    return [item.content for item in tokens(page.read_text("utf-8")) if item.type == "code_inline"]


def as_script(steps):
    """Return Python that takes the steps of `blocks` in order."""
    lines = ["import pathlib as _pathlib, subprocess as _subprocess"]
    for kind, text in steps:
        if kind == "python":
            lines.append(text)
        elif kind == "sh":
            run = [line for line in text.replace("\\\n", "").splitlines() if not SET_UP.match(line)]
            shell = ["bash", "-e", "-x", "-o", "pipefail", "-c", "\n".join(run)]
            lines.append(f"_subprocess.run({shell!r}, check=True)")
        else:
            lines.append(f"_pathlib.Path({kind!r}).parent.mkdir(parents=True, exist_ok=True)")
            lines.append(f"_pathlib.Path({kind!r}).write_text({text!r}, 'utf-8')")
    return "\n".join(lines)


@contextmanager
def stand_in_server(site):
    """Serve a stand-in for each named data set; yield the environment of a reader's shell."""
    checksums = {}
    for seed, (name, entry) in enumerate(catalogue().items()):
        file = site / entry["repository"] / entry["commit"] / f"{name}.mat"
        file.parent.mkdir(parents=True, exist_ok=True)
        _write_data(file, (64,) if entry.get("images") else (12, 20, 8), seed)
        checksums[name] = hashlib.sha256(file.read_bytes()).hexdigest()
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        search = [str(Path(__file__).with_name("stand_ins")), os.environ.get("PYTHONPATH")]
        yield {name: value for name, value in os.environ.items() if name != "MVSC_DATA"} | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONPATH": os.pathsep.join(filter(None, search)),
            "MVSC_TEST_STAND_INS": json.dumps(
                [f"http://127.0.0.1:{server.server_port}", checksums]
            ),
            "MVSC_CACHE": str(site / "cache"),
            "MPLBACKEND": "agg",
            "no_proxy": "127.0.0.1",
            "HOST": "127.0.0.1",
        }
        server.shutdown()


def run_python(script, folder, environment):
    """Run a script in a reader's folder, end what it leaves running, and return its output."""
    for name in ("data", "examples", "matlab_ref"):
        shutil.copytree(ROOT / name, folder / name, dirs_exist_ok=True)
    _write_data(folder / "mine.mat", (12, 20, 8), seed=99)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        environment = environment | {"PORT": str(unused.getsockname()[1])}
    log = folder / ".output"
    with (
        log.open("wb") as output,
        subprocess.Popen(
            [sys.executable, script],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        ) as process,
    ):
        try:
            status = process.wait(_SECONDS)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    printed = log.read_text("utf-8", "replace")
    assert status == 0, printed[-5000:]
    return printed


def _write_data(file, dims, seed):
    views, labels = make_views(n=24, dims=dims, noise=0.8, seed=seed)
    write_mat(file, {"X": [100 * view for view in views], "y": labels + 1})
