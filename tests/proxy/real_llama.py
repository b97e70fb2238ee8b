"""Records two conversations with a real llama.cpp server: real_llama.py ANNALS LLAMA_SERVER

The model is small and has random weights, as only the server's cache matters.
"""

import json
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen

import gguf
import numpy
from recording import record

RULES = "\n".join(f"Rule {letter}: answer in one short sentence." for letter in "abcdefghijklmnop")
WIDTH, LAYERS = 256, 4


def write_model(path: Path) -> None:
    model = gguf.GGUFWriter(path, "llama")
    model.add_context_length(4096)
    model.add_embedding_length(WIDTH)
    model.add_feed_forward_length(WIDTH)
    model.add_block_count(LAYERS)
    model.add_head_count(4)
    model.add_layer_norm_rms_eps(1e-5)
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    model.add_tokenizer_model("llama")
    model.add_token_list(tokens)
    model.add_token_scores([0.0] * len(tokens))
    model.add_token_types([2, 3, 3, *[6] * 256])
    shapes: dict[str, tuple[int, ...]] = {"token_embd": (len(tokens), WIDTH)}
    shapes |= {"output": (len(tokens), WIDTH), "output_norm": (WIDTH,)}
    for layer in range(LAYERS):
        for name in "attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down".split():
            shapes[f"blk.{layer}.{name}"] = (WIDTH, WIDTH)
        shapes |= {f"blk.{layer}.{name}": (WIDTH,) for name in ("attn_norm", "ffn_norm")}
    random = numpy.random.default_rng(1)
    for name, shape in shapes.items():
        model.add_tensor(f"{name}.weight", random.normal(0, 0.05, shape).astype(numpy.float32))
    model.write_header_to_file()
    model.write_kv_data_to_file()
    model.write_tensors_to_file()
    model.close()


def converse(annals: str, url: str, counter_is_on_top: bool) -> None:
    timings = []
    with record(annals, url) as proxy:
        for turn in range(1, 5):
            text = f"Turn {turn}\n{RULES}" if counter_is_on_top else f"{RULES}\nTurn {turn}"
            request = {"messages": [{"role": "user", "content": text}], "stream": True}
            request |= {"max_tokens": 4, "grammar": "root ::= [a-z]"}
            lines = proxy.post("/v1/chat/completions", request).read().decode().splitlines()
            last = next(line for line in reversed(lines) if '"timings"' in line)
            timings.append(json.loads(last.removeprefix("data: "))["timings"])
        proxy.stop()
        (family,) = proxy.ask("profile", "prefix")["families"]
    for turn, (pair, own) in enumerate(zip(family["pairs"], timings[1:], strict=True), start=2):
        print(json.dumps(pair), f"server: {own['prompt_n']} tokens in {own['prompt_ms']} ms")
        assert (pair["cause"], pair["after"]) == ("counter", f"Turn {turn}")
        assert pair["line"] == (1 if counter_is_on_top else 17)
        assert (pair["stranded_bytes"] >= len(RULES)) == counter_is_on_top
        assert pair["cache"]["verdict"] == ("miss" if counter_is_on_top else "hit")
        assert (own["prompt_ms"] > timings[0]["prompt_ms"] / 4) == counter_is_on_top


def main(annals: str, llama_server: str, folder: Path) -> None:
    write_model(folder / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = f"-m model.gguf --host 127.0.0.1 --port {port} --parallel 1 -t 1 --chat-template chatml"
    # On a CPU, flash attention is as slow for a few new tokens as for a whole prompt.
    flags += " --flash-attn off"
    server = subprocess.Popen(
        [llama_server, *flags.split(), "--log-disable"], cwd=folder, env={"HOME": str(folder)}
    )
    try:
        while True:
            assert server.poll() is None, "llama-server has ended"
            try:
                urlopen(f"http://127.0.0.1:{port}/health").close()
                break
            except OSError:
                time.sleep(0.2)
        for counter_is_on_top in (True, False):
            converse(annals, f"http://127.0.0.1:{port}", counter_is_on_top)
    finally:
        server.kill()
        server.wait()
    print("The two conversations were told apart.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], Path(scratch))
