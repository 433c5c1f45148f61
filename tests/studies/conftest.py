import pytest

from foldwise.experiments.parquet import save_experiments
from foldwise.output.tables import save_table


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """A function that saves a frame as the workflow would, and returns the path."""

    def save(frame, name="table.csv"):
        path = tmp_path_factory.mktemp("saved") / name
        if path.suffix == ".csv":
            save_table(frame, path)
        else:
            columns = {"experiment": frame.index, **frame}
            save_experiments(path, ([{key: c.to_numpy() for key, c in columns.items()}], {}))
        return path

    return save
