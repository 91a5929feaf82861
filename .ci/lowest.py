"""Print pip constraints that hold what users install at its declared minimum."""

import sys
import tomllib
from pathlib import Path

TOOLS = {"test", "dev", "docs"}

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = [items for name, items in project["optional-dependencies"].items() if name not in TOOLS]
for items in [project["dependencies"], *extras]:
    sys.stdout.writelines(f"{item.replace('>=', '==')}\n" for item in items if ">=" in item)
