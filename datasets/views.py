"""The notebook view that data, models and fits share: a heading over a short table."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def html_view(
    heading: str, table: pd.DataFrame | None = None, note: str = "", rows: int = 10
) -> str:
    """All text is escaped, and the classes keep Jupyter from reading `$x$` as mathematics."""
    parts = [f"<b>{escape(heading.strip('<>'))}</b>"]
    if note:
        parts.append(f"<p>{escape(note)}</p>")
    if table is not None and len(table):
        named = any(table.index.names)
        parts.append(table.head(rows).to_html(index=named, float_format="{:.4g}".format, border=0))
        if len(table) > rows:
            parts.append(f"<p>{rows} of {len(table):,} rows</p>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
