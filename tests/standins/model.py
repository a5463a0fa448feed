"""A tiny embedding model in ONNX format, and a stand-in for the hub that serves it.

The model is a table of word vectors. The words of one group of synonyms share a vector, and all others are unrelated.
"""

import hashlib
import json
import re

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from tests.excerpts.documents import FILLER
from tests.standins.web import Answer

SYNONYMS = ["refund reimbursement repayment", "otter otters lutra", "price cost fee", "sleeps dozes rests", "v w"]
OTHER_WORDS = f"{FILLER} takes ten days the in a holt add for more detail what does do about opening hours contact"
_MARKS = ["[UNK]", "[CLS]", "[SEP]"]
_DIMENSIONS = 256
COMMIT = "a" * 40


def model_files(*, pooled=False, positions=None):
    """`pooled` gives one vector for a whole text. With `positions`, the model fails on a text of more tokens."""
    groups = [[mark] for mark in _MARKS] + [group.split() for group in SYNONYMS]
    groups += [[word] for word in sorted(set(re.findall(r"\w+", OTHER_WORDS.lower())))]
    vectors = np.random.default_rng(0).normal(size=(len(groups), _DIMENSIONS)).astype(np.float32)
    table = np.repeat(vectors, [len(group) for group in groups], axis=0)
    vocabulary = {word: number for number, word in enumerate(word for group in groups for word in group)}
    return {"model.onnx": _network(table, pooled, positions), "tokenizer.json": _tokenizer(vocabulary)}


def write_model(folder, **options):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in model_files(**options).items():
        (folder / name).write_bytes(content)
    return str(folder)


def serve_model(server, name, files, revision="main", delay=0):
    """Serves the files as the hub does. Any other file of the model is reported as absent."""
    absent = Answer(status=404, headers={"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT})
    for path in ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"):
        server.serve(f"/{name}/resolve/{revision}/{path}", absent)
    for path, content in files.items():
        commit = COMMIT if revision == "main" else revision
        headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()}"', "X-Repo-Commit": commit}
        server.serve(f"/{name}/resolve/{revision}/{path}", Answer(content, headers=headers, delay=delay))


def _network(table, pooled, positions):
    constants = {"table": table}
    nodes = [helper.make_node("Gather", ["table", "input_ids"], ["words"])]
    if positions:
        constants |= {"places": np.zeros((positions + 1, _DIMENSIONS), np.float32), "axis": np.array(1)}
        nodes += [
            helper.make_node("CumSum", ["attention_mask", "axis"], ["numbers"]),
            helper.make_node("Gather", ["places", "numbers"], ["offsets"]),
            helper.make_node("Add", ["words", "offsets"], ["output"]),
        ]
    elif pooled:
        nodes.append(helper.make_node("ReduceMean", ["words"], ["output"], axes=[1], keepdims=0))
    else:
        nodes.append(helper.make_node("Identity", ["words"], ["output"]))
    graph = helper.make_graph(
        nodes,
        "tiny",
        [helper.make_tensor_value_info(name, TensorProto.INT64, [1, None]) for name in ("input_ids", "attention_mask")],
        [helper.make_tensor_value_info("output", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8).SerializeToString()


def _tokenizer(vocabulary):
    model = {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "vocab": vocabulary}
    return json.dumps(
        {
            "version": "1.0",
            "added_tokens": [],
            "normalizer": {"type": "Lowercase"},
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
            "model": model | {"max_input_chars_per_word": 100},
        }
    ).encode()
