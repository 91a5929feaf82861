"""``mvsc scan``: tell what a port of a folder of MATLAB code needs."""

import argparse
import json
from dataclasses import asdict
from typing import Any


def add_parser(subparsers: Any) -> None:
    """Add the subcommand."""
    text = "read MATLAB code without running it, and list what a port needs"
    parser = subparsers.add_parser("scan", help=text, description=text)
    parser.add_argument("folder", metavar="FOLDER", help="a folder of .m files, or one file")
    parser.add_argument("--json", action="store_true", help="print JSON, with every place")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Print the report."""
    from ..scanning.folder import scan

    report = scan(args.folder)
    print(json.dumps(asdict(report), indent=2) if args.json else report)
    return 0
