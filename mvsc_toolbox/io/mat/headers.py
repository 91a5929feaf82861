"""What the headers of a MAT-file tell before it is read: its version, extent and size."""

import math
import struct
import zlib
from pathlib import Path

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_CELL_CLASS, _NUMERIC_CLASSES = 1, range(6, 16)


def byte_order(path: Path) -> str | None:
    """Return "<" or ">" for version 5 to 7, and None for version 7.3."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    versions = {b"\0\1IM": "<", b"\1\0MI": ">", b"\0\2IM": None, b"\2\0MI": None}
    if header[124:] in versions:
        return versions[header[124:]]
    if b"MATLAB".startswith(header[:6]):
        state = "truncated or damaged" if header else "empty"
        raise ValueError(f"{path.name} is {state}. Download or save it again.")
    raise ValueError(
        f"{path.name} is not a MAT-file of version 5 to 7.3: it starts with {header[:24]!r}. "
        "In MATLAB or Octave, use save -v7, and from a spreadsheet, save as CSV. Other data must "
        "be unzipped and named .npz, .npy, .csv, .tsv or .txt."
    )


def scan(path: Path, order: str) -> tuple[int, int]:
    """Return where the variables of a version 5 file end, and the bytes that they declare."""
    end, declared, size = _HEADER_BYTES, 0, path.stat().st_size
    with path.open("rb") as file:
        while end < size:
            file.seek(end)
            kind, length = struct.unpack(order + "II", file.read(8).ljust(8, b"\0"))
            if kind not in (_MATRIX, _COMPRESSED):
                break
            end += 8 + length
            if end > size:
                raise EOFError("it ends inside a variable")
            if kind == _COMPRESSED:
                head = zlib.decompressobj().decompress(file.read(min(length, 4096)), 1024)
                length = max(struct.unpack_from(order + "I", head, 4)[0], _first_array(head, order))
            declared += length
    if end == _HEADER_BYTES < size:
        raise EOFError("no variable follows the header")
    return end, declared


def _first_array(head: bytes, order: str) -> int:
    """Return the float64 bytes of the array, or the cell's first array, that starts with `head`.

    MATLAB stores whole doubles in as little as one byte, so the stored length says too little.
    """
    if len(head) < 128:
        return 0
    flags, _, _, dims_bytes = struct.unpack_from(order + "4I", head, 16)
    if flags & 0xFF in _NUMERIC_CLASSES:
        return 8 * math.prod(struct.unpack_from(f"{order}{dims_bytes // 4}I", head, 32))
    if flags & 0xFF != _CELL_CLASS or dims_bytes != 8:
        return 0
    kind, name_bytes = struct.unpack_from(order + "II", head, 40)
    name_bytes = 0 if kind >> 16 else -(-name_bytes // 8) * 8  # a short name is inside its tag
    return _first_array(head[48 + name_bytes :], order)


def stray_bytes(path: Path) -> int:
    """Count the bytes after the last variable of a MAT-file, which `read_mat` skips."""
    order = byte_order(path)
    return 0 if order is None else path.stat().st_size - scan(path, order)[0]
