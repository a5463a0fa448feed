"""JSON as a model gets it: without spaces or ASCII escapes, which would cost tokens."""

import json


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def json_bytes(value: object) -> int:
    return len(compact_json(value).encode())
