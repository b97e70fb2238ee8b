#!/usr/bin/env python3
"""Prints what Hugging Face's own code makes of some awkward texts: tokens, vectors and scores.

It needs torch and transformers, and downloads the models:

    tests/oracles/model_reference.py >tests/fixtures/model/reference.jsonl
"""

import json
from typing import Any

import torch
import transformers
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

EMBEDDER = ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
RERANKER = ("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")

LEAK = "The pool is exhausted by a leak: placeOrder throws before it releases its client. "
CODE = 'if (pool.size() >= MAX_CLIENTS) { throw new Error(`no client: ${pool["id"]}`); } // ~50% ^_^'

# Each with the most tokens that it may have.
EMBEDDED = [
    ("", 512),
    ("Why did we drop the retry loop?", 512),
    ("Zoë's naïve CAFÉ in Ångström, São Paulo and İstanbul", 512),
    ("连接池已耗尽。データベースに接続できません 연결 실패", 512),
    ("ship it 🚀🎉 👩\u200d💻 done ✅\ufe0f", 512),
    (CODE, 512),
    (LEAK * 4, 32),
    (LEAK * 40, 512),
]
ONLY_TOKENIZED = [
    " \t\r\n ",
    "nul\x00bell\x07 esc\x1b[31mred\x1b[0m del\x7f vt\x0bff\x0cnel\x85end",
    "soft\u00adhyphen zero\u200bwidth \ufeffbom \u202ertl private\ue000use bad\ufffdbyte",
    "no\u00a0break em\u2003space wide\u3000space line\u2028para\u2029graph",
    "e\u0301 composed é, Tiếng Việt, ΟΔΟΣ οδός, Straße STRAẞE, Привет Йод, ǅ ﬁne Ｆｕｌｌ ²",
    "مرحبا بالعالم שָׁלוֹם नमस्ते दुनिया สวัสดี",
    "“quoted” — dash… ¿qué? «oui» €5 £3 a±b x→y ©2026 \u1fef \u037e a≠b",
    "rare 𠀀 and \uf900 ideographs㐀here",
    "a" * 100 + " " + "a" * 101 + " " + "é" * 100 + " pneumonoultramicroscopicsilicovolcanoconiosis",
    "snake_case camelCase src/db/pool.ts:42 0xDEADBEEF 3.14e-10 ##ing 89a489d2-77c1",
    "a text may say [SEP], [CLS] or [UNK]",
    "half🚀known",
]
RERANKED = [
    ("why does checkout run out of connections", LEAK, 512),
    ("why does checkout run out of connections", "Renamed the logo and fixed the footer.", 512),
    ("why does checkout run out of connections", "", 512),
    ("why does checkout run out of connections", LEAK * 10, 64),
    ("why does checkout run out of connections", LEAK * 40, 512),
    ("où est le café? 连接池", CODE, 512),
]


def write(record: dict[str, Any]) -> None:
    print(json.dumps(record, separators=(",", ":")))


def load(loader: Any, model: tuple[str, str], **options: bool) -> Any:
    return loader.from_pretrained(model[0], revision=model[1], **options)


def write_embeddings() -> None:
    # A log's text must not be able to pose as a special token.
    tokenizer = load(AutoTokenizer, EMBEDDER, split_special_tokens=True)
    model = load(AutoModel, EMBEDDER)
    for text in ONLY_TOKENIZED:
        write({"text": text, "max_tokens": 512, "tokens": tokenizer(text)["input_ids"]})
    for text, max_tokens in EMBEDDED:
        inputs = tokenizer(text, truncation=True, max_length=max_tokens, return_tensors="pt")
        mean = model(**inputs).last_hidden_state[0].mean(dim=0)
        write({
            "text": text,
            "max_tokens": max_tokens,
            "tokens": inputs["input_ids"][0].tolist(),
            "vector": [round(value, 5) for value in (mean / mean.norm()).tolist()],
        })


def write_scores() -> None:
    tokenizer = load(AutoTokenizer, RERANKER, split_special_tokens=True)
    model = load(AutoModelForSequenceClassification, RERANKER)
    for query, text, max_tokens in RERANKED:
        # In lists, or an empty passage would count as none.
        inputs = tokenizer(
            [query], [text], truncation="only_second", max_length=max_tokens, return_tensors="pt"
        )
        write({
            "query": query,
            "text": text,
            "max_tokens": max_tokens,
            "tokens": inputs["input_ids"][0].tolist(),
            "score": round(model(**inputs).logits.item(), 5),
        })


if __name__ == "__main__":
    write({"torch": torch.__version__, "transformers": transformers.__version__})
    with torch.inference_mode():
        write_embeddings()
        write_scores()
