"""``mvsc methods``: list the methods, or describe one."""

import argparse
import inspect
from typing import Any

_TRAITS = {
    "precomputed": "takes graphs",
    "incomplete": "incomplete views",
    "estimates_k": "estimates k",
    "predict": "predicts",
    "accelerated": "GPU",
}


def add_parser(subparsers: Any) -> None:
    """Add the subcommand."""
    text = "list the methods, or show one's parameters"
    parser = subparsers.add_parser("methods", help=text, description=text)
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Print the list, or one method's docstring and defaults."""
    from ..core.registry import get_method, list_methods

    if args.name:
        method = get_method(args.name)
        print(f"{method.name}: {method.title}\n\n{inspect.getdoc(method.solver) or ''}\n")
        settings = " ".join(f"{name}={value}" for name, value in method.defaults.items())
        print(f"Defaults (change with --set NAME=VALUE): {settings or 'no parameters'}")
        return 0
    methods = [get_method(name) for name in list_methods()]
    name_width = max(len(method.name) for method in methods)
    title_width = max(len(method.title) for method in methods)
    for method in methods:
        traits = [] if any(method.dense_arrays) else ["scalable"]
        if "n_landmarks" in method.defaults:  # these check their memory themselves
            traits = ["scalable with n_landmarks"]
        traits += [text for trait, text in _TRAITS.items() if getattr(method, trait)]
        line = f"{method.name:{name_width}}  {method.title:{title_width}}  {', '.join(traits)}"
        print(line.rstrip())
    print("\n`mvsc methods NAME` describes a method and its parameters.")
    return 0
