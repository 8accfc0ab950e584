import csv
import io

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.data.csv_text import as_text
from analysis.render import csv_file

CELLS = st.none() | st.text(' ,"\r\n=a語', max_size=4) | st.integers(2, 9) | st.floats(0.1, 0.9)
TABLES = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.tuples(*[CELLS] * width), min_size=1, max_size=5)
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(TABLES)
def test_a_table_is_written_as_the_csv_module_writes_it(rows):
    header = [f'Column, "{number}"' for number in range(len(rows[0]))]
    expected = io.StringIO()
    csv.writer(expected).writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in [header, *rows]
    )
    assert (
        csv_file.csv_bytes(pd.DataFrame(rows, columns=header, dtype=object)).decode() == expected.getvalue()
    )


def test_no_row_is_lost_between_batches():
    table = pd.DataFrame({"number": range(2 * csv_file.ROWS_AT_ONCE + 1), "text": "a"})
    assert pd.read_csv(io.BytesIO(csv_file.csv_bytes(table))).equals(table)
