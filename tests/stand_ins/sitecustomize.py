"""Make the named data sets come from a test's own server, in each Python that a page starts."""

import json
import os

if stand_ins := os.environ.get("MVSC_TEST_STAND_INS"):
    from mvsc_toolbox.io import catalogue

    catalogue.BASE_URL, checksums = json.loads(stand_ins)
    for name, entry in catalogue.catalogue().items():
        entry.update(sha256=checksums[name], file=f"{name}.mat", path=f"{name}.mat", views=None)
