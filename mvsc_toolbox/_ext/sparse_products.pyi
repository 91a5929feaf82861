from ..core.arrays import Array

LANES: int

def add_product(
    row_starts: Array,
    columns: Array,
    values: Array,
    right_starts: Array,
    right_columns: Array,
    right_values: Array,
    out: Array,
) -> None: ...
def thin_product(
    row_starts: Array, columns: Array, values: Array, right: Array, out: Array
) -> None: ...
