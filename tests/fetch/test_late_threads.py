"""A thread that goes on using a client after the main thread has ended."""

import sys

from tests.excerpts.documents import FILLER
from tests.standins.model import write_model
from tests.standins.web import plain
from tests.test_client import run_script

SCRIPT = """
import threading
from internet_search import InternetSearch

def work():
    threading.main_thread().join()
    found, page = web.search("tea"), web.fetch_page({url!r}, query="refund", max_chars=100)
    print(found.error or found.count, page.error or page.warnings or "ten days" in page.text)

web = InternetSearch(search_timeout=60, fetch_timeout=60)
threading.Thread(target=work).start()
"""


def test_it_searches_reads_and_ranks_by_meaning_or_is_told_why_not(settings, site, tmp_path):
    url = site.serve("/", plain(f"{FILLER}The refund takes ten days."))
    printed, errors = run_script(SCRIPT.format(url=url), settings | {"passage_model": write_model(tmp_path / "model")})
    # onnxruntime looks for a graphics card, which Wine lacks.
    errors = errors.replace("Failed to create DXGI factory.\n", "")
    if (3, 12) <= sys.version_info < (3, 12, 3):
        assert (printed.count("once the main thread has ended"), errors) == (2, "")
    else:
        assert (printed, errors) == ("5 True\n", "")
