"""Print pip constraints that hold what users install at its declared minimum."""

import re
import sys
import tomllib
from pathlib import Path

TOOLS = {"test", "dev", "docs"}

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = [items for name, items in project["optional-dependencies"].items() if name not in TOOLS]
for items in [project["dependencies"], *extras]:
    bare = (re.sub(r"\[.*?\]", "", item) for item in items)  # a constraint may have no extras
    sys.stdout.writelines(f"{item.replace('>=', '==', 1)}\n" for item in bare if ">=" in item)
