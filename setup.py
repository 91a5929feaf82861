"""Compile each ext/NAME.pyx into mvsc_toolbox._ext.NAME; the metadata is in pyproject.toml."""

import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# Portable flags only: a wheel must run on any processor of its platform.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-fno-math-errno", "-fno-trapping-math"]

extensions = [
    Extension(f"mvsc_toolbox._ext.{source.stem}", [source.as_posix()], extra_compile_args=FLAGS)
    for source in sorted(Path("ext").glob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "cdivision": True,
            "initializedcheck": False,
        },
    )
)
