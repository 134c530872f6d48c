import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.register_profile("brief", settings.get_profile("seeded"), max_examples=20)
settings.load_profile("seeded")

# A shell's background jobs ignore Ctrl-C, and the tests that send it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora. A file missing from it fails the test that wants it."""
    folder = os.environ.get("COREFX_DATA")
    if not folder:
        pytest.skip("set COREFX_DATA to the folder of corpora to run this test")
    return Path(folder)
