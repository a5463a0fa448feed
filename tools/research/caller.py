"""Makes the call that each line of input describes, and prints its result as a line of JSON.

The release's interpreter runs this file too, so it uses only the public client.
"""

import json
import sys
from itertools import groupby

from internet_search import InternetSearch


def main() -> None:
    for settings, calls in groupby(map(json.loads, sys.stdin), key=lambda call: call["settings"]):
        with InternetSearch(**settings) as web:
            for call in calls:
                result = getattr(web, call["method"])(call["subject"], **call["options"])
                reply = sum(page.error is None for page in result) if call["method"] == "crawl" else result.to_dict()
                print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
