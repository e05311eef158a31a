"""Tables as text, the same way in the terminal and on a page."""

from __future__ import annotations

import math
from typing import Any

import pandas as pd

from ..datasets.drawing import text_width


def as_text(table: pd.DataFrame) -> tuple[pd.DataFrame, list[bool]]:
    """Each cell as a string, with a named index as columns; and which columns held numbers."""
    flat = table.reset_index(drop=not any(table.index.names))
    numeric = [pd.api.types.is_numeric_dtype(kind) for kind in flat.dtypes]
    return flat.astype(object).map(_cell).astype(object).rename(columns=str), numeric


def plain_text(table: pd.DataFrame) -> str:
    """Aligned columns: text to the left, and numbers to the right."""
    if table.empty:
        return "(none)"
    text, numeric = as_text(table)
    rows = [list(text.columns), *text.to_numpy().tolist()]
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(_padded, row, widths, numeric)).rstrip() for row in rows)


def _padded(cell: str, width: int, on_the_right: bool) -> str:
    spaces = " " * (width - text_width(cell))
    return spaces + cell if on_the_right else cell + spaces


def _cell(value: Any) -> str:
    if not isinstance(value, float):
        return "-" if value is None or value is pd.NA else str(value)
    if math.isnan(value):
        return "-"
    if abs(value) >= 1000 or (value > 1 and value.is_integer()):
        return f"{value:,.0f}"
    return f"{value:.3f}" if abs(value) >= 0.01 or value == 0 else f"{value:.2g}"
