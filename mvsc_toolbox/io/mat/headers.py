"""What the headers of a MAT-file tell before it is read: its version, extent and size."""

import math
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_CELL_CLASS, _NUMERIC_CLASSES = 1, range(6, 16)
_FORMATS = {
    b"\0\1IM": ("5", "<"),
    b"\1\0MI": ("5", ">"),
    b"\0\2IM": ("7.3", "<"),
    b"\2\0MI": ("7.3", ">"),
}


def file_format(path: Path) -> tuple[str, str]:
    """Return the format ("4", "5" for versions 5 to 7, or "7.3") and byte order ("<" or ">")."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    if order := _version_4_order(header):
        return "4", order
    if header[124:] in _FORMATS:
        return _FORMATS[header[124:]]
    if b"MATLAB".startswith(header[:6]):
        state = "truncated or damaged" if header else "empty"
        raise ValueError(f"{path.name} is {state}. Download or save it again.")
    raise ValueError(
        f"{path.name} is not a MAT-file: it starts with {header[:24]!r}. "
        "In MATLAB or Octave, use save -v7, and from a spreadsheet, save as CSV. Other data must "
        "be unzipped and named .npz, .npy, .csv, .tsv or .txt."
    )


def _version_4_order(header: bytes) -> str | None:
    """Version 4 has no banner. It starts with a type code, a size, a flag and a name's length."""
    for machine, order in enumerate("<>"):
        code, _, _, is_complex, name_bytes = struct.unpack_from(order + "5I", header.ljust(20))
        if 0 <= code - 1000 * machine <= 52 and is_complex <= 1 and 0 < name_bytes <= 64:
            return order
    return None


class Extent(NamedTuple):
    """Where the variables of a version 5 file end, and what they hold."""

    end: int
    declared_bytes: int
    has_objects: bool  # strings, categoricals, tables and the like


def scan(path: Path, order: str) -> Extent:
    """Walk over the variables of a version 5 file without reading them."""
    end, declared, has_objects, size = _HEADER_BYTES, 0, False, path.stat().st_size
    with path.open("rb") as file:
        (objects_at,) = struct.unpack_from(order + "Q", file.read(_HEADER_BYTES), 116)
        while end < size:
            file.seek(end)
            kind, length = struct.unpack(order + "II", file.read(8).ljust(8, b"\0"))
            if kind not in (_MATRIX, _COMPRESSED):
                break
            has_objects |= end == objects_at
            end += 8 + length
            if end > size:
                raise EOFError("it ends inside a variable")
            if kind == _COMPRESSED:
                head = zlib.decompressobj().decompress(file.read(min(length, 4096)), 1024)
                length = max(struct.unpack_from(order + "I", head, 4)[0], _first_array(head, order))
            declared += length
    if end == _HEADER_BYTES < size:
        raise EOFError("no variable follows the header")
    return Extent(end, declared, has_objects)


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
    version, order = file_format(path)
    return path.stat().st_size - scan(path, order).end if version == "5" else 0
