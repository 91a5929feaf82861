import pytest

import mvsc_toolbox as mv


@pytest.fixture
def scan(tmp_path):
    """Write files, given as {path: text or bytes}, and scan them."""

    def write_and_scan(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return mv.scan(tmp_path)

    return write_and_scan
