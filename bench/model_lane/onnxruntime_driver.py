"""Embeds texts with ONNX Runtime, for bench/harness/driver.hpp.

A request's query names a model file beside this one, and its parameters are the texts.
"""

import functools
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

import numpy
import onnxruntime
from tokenizers import Tokenizer

FOLDER = Path(__file__).parent
MAX_TOKENS = 256
BATCH_TEXTS = 8


@functools.cache
def session_for(file: str) -> Any:
    options = onnxruntime.SessionOptions()
    # By itself it counts the machine's cores, also those that this process may not use.
    is_known = hasattr(os, "sched_getaffinity")
    options.intra_op_num_threads = len(os.sched_getaffinity(0)) if is_known else 0
    return onnxruntime.InferenceSession(FOLDER / file, options, ["CPUExecutionProvider"])


def embed_batch(session: Any, batch: list[list[int]]) -> Any:
    tokens = numpy.zeros((len(batch), max(map(len, batch))), numpy.int64)
    for row, ids in enumerate(batch):
        tokens[row, : len(ids)] = ids
    mask = (tokens != 0).astype(numpy.int64)
    inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": 0 * tokens}
    states = session.run(None, inputs)[0]
    sums = (states * mask[:, :, None].astype(numpy.float32)).sum(axis=1)
    return sums / numpy.linalg.norm(sums, axis=1, keepdims=True)


def embed(session: Any, tokenizer: Any, texts: list[str]) -> list[Any]:
    tokens = [list(tokenizer.encode(text).ids) for text in texts]
    by_length = sorted(range(len(texts)), key=lambda text: len(tokens[text]))
    vectors: dict[int, Any] = {}
    for start in range(0, len(texts), BATCH_TEXTS):
        batch = by_length[start : start + BATCH_TEXTS]
        vectors.update(zip(batch, embed_batch(session, [tokens[text] for text in batch])))
    return [vectors[text] for text in range(len(texts))]


def load_tokenizer() -> Any:
    settings = json.loads((FOLDER / "tokenizer.json").read_text())
    settings["padding"] = None
    settings["truncation"]["max_length"] = MAX_TOKENS
    return Tokenizer.from_str(json.dumps(settings))


def main() -> None:
    if sys.argv[1] == "--version":
        print(onnxruntime.__version__)
        return
    tokenizer = load_tokenizer()
    for line in sys.stdin:
        request = json.loads(line)
        session = session_for(request["query"])
        started = time.perf_counter()
        vectors = embed(session, tokenizer, request["parameters"])
        ms = (time.perf_counter() - started) * 1000
        print(json.dumps({"ms": ms, "answers": [vector.tolist() for vector in vectors]}), flush=True)


if __name__ == "__main__":
    main()
