import os
import subprocess
import sys

import pytest

import mvsc_toolbox as mv
from mvsc_toolbox.core.registry import get_method
from mvsc_toolbox.experiments.cells import method_code
from mvsc_toolbox.experiments.fingerprint import fingerprint

# Each defines f, which depends on what stands for @@ in its own way.
DEPENDENCIES = {
    "constant": "def f(x): return x * @@",
    "set of constants": "def f(x): return x in {0, 'a', @@}",
    "default": "def f(x, y=@@): return y",
    "keyword default": "def f(*, y=@@): return y",
    "global": "A = @@\ndef f(): return A",
    "global of a comprehension": "A = @@\ndef f(xs): return [A for x in xs]",
    "array": "import numpy as np\nA = np.arange(5000)\nA[2500] = @@\ndef f(): return A",
    "sparse": "from scipy.sparse import eye_array\nA = eye_array(3) * @@\ndef f(): return A",
    "nested": "A = {'a': [({@@},)]}\ndef f(): return A",
    "helper's global": "A = @@\ndef g(): return g() + A\ndef f(): return g()",
    "closure": "f = (lambda a: lambda: a)(@@)",
    "attribute": "def f(): return f.a\nf.a = @@",
    "partial": "from functools import partial\nf = partial(lambda a: a, @@)",
    "cached": "from functools import cache\nf = cache(lambda: @@)",
    "decorated": "import numpy as np\nf = np.errstate(all='ignore')(lambda: @@)",
    "vectorised": "import numpy as np\nf = np.vectorize(lambda x: @@)",
    "library function": "import numpy as np\ng = [0, np.sin, np.cos][@@]\ndef f(): return g",
    "instance": "class A: pass\na = A()\na.b = @@\ndef f(): return a",
    "inherited method": "class A:\n def g(self): return @@\nclass B(A): pass\nf = B().g",
    "property": "class A:\n b = property(lambda self: @@)\nf = A()",
    "static method": "class A:\n b = staticmethod(lambda: @@)\nf = A()",
    "dataclass": "import dataclasses as d\n@d.dataclass\nclass A:\n b: int = @@\nf = lambda: A()",
    "enumeration": "import enum\nA = enum.Enum('A', {'b': @@})\nf = lambda: A.b",
    "estimator": "from sklearn.cluster import KMeans\nA = KMeans(@@)\nf = lambda: A",
    "generator's state": "import numpy as np\nA = np.random.default_rng(@@)\nf = lambda: A",
    "other method": "import mvsc_toolbox as mv\nmv.register('g')(lambda: @@)\nf = lambda: 'g'",
}


def of(text):
    scope = {"__name__": "__main__"}
    exec(text, scope)
    return fingerprint(scope["f"])


@pytest.mark.parametrize("text", DEPENDENCIES.values(), ids=DEPENDENCIES)
def test_a_fingerprint_changes_with_what_the_code_depends_on_and_only_then(text):
    first = of(text.replace("@@", "1"))
    assert first.doubt is None
    assert of("# a comment\nunused = 1\n" + text.replace("@@", "1")).digest == first.digest
    assert of(text.replace("@@", "2")).digest != first.digest


@pytest.mark.parametrize("statement", ["import outer", "from outer import g"])
@pytest.mark.parametrize("place", ["{}\ndef f(): return outer, g", "def f():\n {}"])
def test_imports_are_followed_to_any_depth(own_module, statement, place):
    digests = set()
    for value in (1, 2, 1):
        own_module("inner", f"A = {value}")
        own_module("outer", "def g():\n import inner\n return inner.A")
        digests.add(of(place.format(statement)).digest)
    assert len(digests) == 2


@pytest.mark.parametrize(
    "text",
    [
        "def f(): return eval('A')",
        "def f(): return globals()['A']",
        "import os\ndef f(): return os.environ['A']",
        "import importlib\ndef f(): return importlib.import_module('a')",
        "import threading\nA = threading.Lock()\ndef f(): return A",
        "def f(): import not_there_yet",
    ],
)
def test_code_that_cannot_be_known_never_matches(text):
    assert of(text).doubt and of(text).digest != of(text).digest


def test_a_patched_built_in_differs(monkeypatch):
    before = method_code(get_method("spc"), "").digest
    monkeypatch.setattr("mvsc_toolbox.pipeline.kmeans", lambda *arguments: None)
    assert method_code(get_method("spc"), "").digest != before


def test_built_ins_have_one_fingerprint_before_and_after_use_and_in_every_process(noisy):
    script = (
        "import mvsc_toolbox as mv\n"
        "from mvsc_toolbox.core.registry import get_method\n"
        "from mvsc_toolbox.experiments.cells import method_code\n"
        "codes = [method_code(get_method(name), '').digest for name in mv.list_methods()]\n"
    )
    mv.benchmark(noisy, ["auto", "tmscdse"], repeats=1, n_jobs=1)
    exec(script, here := {})
    environment = os.environ | {"PYTHONHASHSEED": "5"}
    command = [sys.executable, "-c", f"{script}print(*codes)"]
    assert subprocess.check_output(command, env=environment, text=True).split() == here["codes"]
