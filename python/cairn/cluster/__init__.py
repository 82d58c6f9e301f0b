"""`--executor ray`: `driver` runs beside a run, and an `actor` on each worker."""

MOST_LINE_BYTES = 1 << 32
