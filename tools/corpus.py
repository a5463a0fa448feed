"""Where the third-party data for tests, benchmarks and training lies. None of it is part of the project."""

import os
from pathlib import Path

CORPUS_DIR = Path(os.environ.get("CORPUS_DIR") or Path(__file__).resolve().parents[2] / "shared" / "data")
