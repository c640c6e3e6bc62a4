import os

import pytest
from hypothesis import settings

# The workers and their kernels fill every core, so numpy's own threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("kit", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("kit")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since a worker often waits for a browser or a kernel."""
    return (os.cpu_count() or 1) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker("slow")
