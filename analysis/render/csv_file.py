import io
import re

import numpy as np
import pandas as pd

from analysis.data.csv_text import as_text

ROWS_AT_ONCE = 20_000
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 CSV at full precision. Undefined is an empty cell, and text cannot run as a formula.

    Each distinct value is written once, which makes long tables several times quicker than the csv module.
    """
    # A row of one empty cell would be a blank line, which readers skip.
    empty = b'""' if len(table.columns) == 1 else b""
    columns = [_cells(column, empty) for _, column in table.items()]
    file = io.BytesIO()
    file.write(b",".join(_cell(str(name)) for name in table.columns) + b"\r\n")
    for start in range(0, len(table), ROWS_AT_ONCE):
        rows = zip(*(column[start : start + ROWS_AT_ONCE].tolist() for column in columns), strict=True)
        file.write(b"\r\n".join(map(b",".join, rows)) + b"\r\n")
    return file.getvalue()


def _cells(column: pd.Series, empty: bytes) -> np.ndarray:
    codes, values = pd.factorize(column)
    written = [_cell(value) or empty for value in values.tolist()]
    return np.array([*written, empty], dtype=object)[codes]  # a missing value has the code -1


def _cell(value: object) -> bytes:
    if isinstance(value, int | float):
        return str(value).encode()
    text = as_text(value) if isinstance(value, str) else str(value)
    if _NEEDS_QUOTES.search(text):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode()
