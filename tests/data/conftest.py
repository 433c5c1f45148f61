import pytest

from foldwise.data.reading.grid import Request
from foldwise.data.reading.options import read_options
from foldwise.data.reading.table import read_table


@pytest.fixture
def read(tmp_path):
    def read(content, request=None, **options):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, request or Request(read_options(options)))

    return read
