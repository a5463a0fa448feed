import pytest
from hypothesis import settings

from tools.corpus import CORPUS_DIR

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS_DIR.is_dir():
        pytest.skip("the third-party corpus is absent; point CORPUS_DIR at it")
    return CORPUS_DIR
