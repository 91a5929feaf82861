from ..core.arrays import Array

def select_nearest(
    products: Array,
    offsets: Array,
    skipped: Array,
    indices: Array,
    values: Array,
    own: Array | None = None,
) -> None: ...
