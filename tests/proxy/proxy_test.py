"""The recording proxy, against a scripted server on loopback: proxy_test.py ANNALS"""

import json
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from http.client import IncompleteRead
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from recording import record

ANNALS = sys.argv.pop(1)
RULES = "\n".join(f"Rule {word} holds for every answer that you give." for word in "abcdefghij")
CALL = {"name": "bash", "arguments": '{"command":"make"}'}

# In each, a prompt of 100 tokens had 90 cached, and 7 tokens say "Hello" and make a call.
STREAMS = {
    "/api/chat": [
        {"message": {"content": "Hel"}},
        {"message": {"content": "lo", "tool_calls": [{"function": CALL}]}},
        {"prompt_eval_count": 100, "prompt_eval_cached_count": 90, "eval_count": 7},
    ],
    "/v1/completions": [
        {"content": "Hel"},
        {"choices": [{"delta": {"content": "lo", "tool_calls": [{"function": CALL}]}}]},
        {"timings": {"prompt_n": 10, "cache_n": 90, "predicted_n": 7, "prompt_ms": 2.5}},
    ],
    "/v1/chat/completions": [
        {"choices": [{"delta": {"content": "Hello", "tool_calls": [{"index": 0, "id": "c"}]}}]},
        {"choices": [{"delta": {"tool_calls": [{"index": 0, "function": CALL}]}}]},
        {
            "usage": {"prompt_tokens": 100, "completion_tokens": 7}
            | {"prompt_tokens_details": {"cached_tokens": 90}}
        },
    ],
    "/v1/responses": [
        {"type": "response.output_text.delta", "delta": "Hello"},
        {
            "type": "response.completed",
            "response": {
                "output": [{"content": [{"text": "Hello"}]}, CALL],
                "usage": {"input_tokens": 100, "output_tokens": 7}
                | {"input_tokens_details": {"cached_tokens": 90}},
            },
        },
    ],
    "/v1/messages": [
        {"message": {"usage": {"input_tokens": 10, "cache_read_input_tokens": 90}}},
        {"index": 0, "delta": {"text": "Hello"}},
        {"index": 1, "content_block": {"id": "c", "name": "bash", "input": {}}},
        {"index": 1, "delta": {"partial_json": CALL["arguments"]}},
        {"usage": {"output_tokens": 7}},
    ],
}
ENDINGS = {
    "/api/generate": [{"response": "Hello", "done": True, "done_reason": "length"}],
    "/completion": [{"content": "Hello", "stop": True}],
}


def chunks_of(path):
    form = "{}\n" if path == "/api/chat" else "data: {}\n\n"
    return [form.format(json.dumps(event)).encode() for event in (STREAMS | ENDINGS)[path]]


def chat(system, *messages, **more):
    turns = [{"role": "user", "content": text} for text in messages]
    return {"model": "m", "messages": [{"role": "system", "content": system}, *turns]} | more


class Upstream(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen.append((self.path, self.headers, body))
        way = self.headers["X-Way"]
        if way != "silent":
            self.send_response(int(self.headers["X-Status"] or 200))
            self.send_header("Content-Type", "application/json")
            self.send_header("Location", "/elsewhere")
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            for chunk in chunks_of(self.path.partition("?")[0]):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
                if way == "stepwise":
                    assert self.server.next_step.acquire(timeout=60)
        if way in ("hang", "silent") and not self.connection.recv(1):
            self.server.hung_up.release()
        elif way != "cut":
            self.wfile.write(b"0\r\n\r\n")
        self.close_connection = way in ("hang", "silent", "cut")

    def log_message(self, *_arguments):
        pass


class ProxyTest(unittest.TestCase):
    def setUp(self):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Upstream)
        self.server.seen = []
        self.server.next_step, self.server.hung_up = threading.Semaphore(0), threading.Semaphore(0)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.addCleanup(self.server.server_close)

    def start(self, *flags, **variables):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(self.server.shutdown)
        return self.enterContext(record(ANNALS, self.url, *flags, **variables))

    def test_a_head_past_the_limit_is_dropped_before_its_end(self):
        proxy = self.start()
        with socket.create_connection(("127.0.0.1", proxy.port), timeout=30) as client:
            client.sendall(b"POST /v1/messages HTTP/1.1\r\nX: " + b"a" * 66_000)
            self.assertIn(b" 431 ", client.recv(100))
        self.assertEqual(self.server.seen, [])

    def test_each_api_is_streamed_as_it_comes_and_its_usage_is_read(self):
        proxy = self.start()
        for path in STREAMS:
            headers = {"X-Way": "stepwise", "X-Annals-Scope": path, "Accept-Encoding": "gzip, br"}
            reply = proxy.post(path, chat(RULES, "go"), headers)
            for chunk in chunks_of(path):
                self.assertEqual(reply.read(len(chunk)), chunk)
                self.server.next_step.release()
            self.assertEqual(reply.read(), b"")
        proxy.stop()
        profile = proxy.ask("profile")
        self.assertEqual(set(profile["generation"]["by_scope"]), set(STREAMS))
        self.assertEqual(profile["generation"]["output_tokens"], 35)
        counts = [(turn["prompt_tokens"], turn["cached_tokens"]) for turn in profile["cache"]]
        self.assertEqual(counts, [(100, 90)] * 5)
        said = [event["text"] for event in proxy.ask("show")["events"] if event["kind"] != "prompt"]
        self.assertEqual(said, ["Hello", "command: make"] * 5)

    def test_a_request_passes_unchanged_and_no_key_is_stored(self):
        proxy = self.start()
        body = b'{ "prompt" : "plainwordkey, password=Zq7Xw12345 %s" }' % (b"." * 9000)
        headers = {"Authorization": "Bearer plainwordkey"}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        proxy.post("/v1/messages?key=querykey&a=%26+b", body, headers).read()
        proxy.stop()
        path, seen_headers, seen_body = self.server.seen[0]
        self.assertEqual((path, seen_body), ("/v1/messages?key=querykey&a=%26+b", body))
        self.assertEqual({name: seen_headers[name] for name in headers}, headers)
        stored = json.dumps(proxy.ask("export"))
        self.assertIn("password=[redacted", stored)
        stored += "".join(path.read_text("latin-1") for path in proxy.home.rglob("history.db*"))
        self.assertNotRegex(stored, "plainwordkey|querykey|Zq7Xw")

    def test_the_prefix_names_the_line_and_its_cause(self):
        tools = [{"name": "read"}, {"name": "write"}]
        pairs = {
            "counter": [chat(f"Turn {turn}\n{RULES}", "go") for turn in (9, 10)],
            "timestamp": [chat(f"It is 09:3{minute}. {RULES}", "go") for minute in (1, 2)],
            "reordered_tools": [chat(RULES, tools=order) for order in (tools, tools[::-1])],
            "rewritten_history": [chat(RULES, "long", "go"), chat(RULES, "short", "go")],
            "redacted_value": [chat(f"password=Zq7Xw1234{end}\n{RULES}") for end in "ab"],
            "appended": [chat(RULES, "go"), chat(RULES, "go", "on")],
        }
        proxy = self.start()
        for turn in (0, 1):
            for cause, pair in pairs.items():
                proxy.post("/api/chat", pair[turn], {"X-Annals-Scope": cause}).read()
        proxy.stop()
        found = {f["scope"]: f["pairs"][0] for f in proxy.ask("profile", "prefix")["families"]}
        self.assertEqual([pair["cause"] for pair in found.values()], list(pairs))
        counter = found["counter"]
        self.assertEqual((counter["before"], counter["after"]), ("Turn 9", "Turn 10"))
        self.assertEqual((counter["part"], counter["line"]), ("system", 1))
        self.assertEqual(counter["stranded_bytes"], len(RULES + "\n[[user]]\ngo\n"))

    def test_requests_in_quick_succession_are_stored_in_their_order(self):
        proxy = self.start()
        clients = [[f"{client} {number}" for number in range(1000)] for client in "abc"]

        def ask_in_turn(scopes):
            for scope in scopes:
                proxy.post("/completion", {"prompt": "go"}, {"X-Annals-Scope": scope}).read()

        # Alone first: TSan cannot see the guards of the HTTP library's static variables.
        ask_in_turn(["first"])
        with ThreadPoolExecutor(len(clients)) as pool:
            list(pool.map(ask_in_turn, clients))
        proxy.stop()
        stored = [family["scope"] for family in proxy.ask("profile", "prefix")["families"]]
        for scopes in clients:
            self.assertEqual([scope for scope in stored if scope in scopes], scopes)

    def test_a_client_that_hangs_up_at_the_last_word_keeps_its_order(self):
        proxy = self.start()
        scopes = [str(number) for number in range(10)]
        for first, second in zip(scopes[::2], scopes[1::2], strict=True):
            headers = {"X-Annals-Scope": first, "X-Way": "hang"}
            reply = proxy.post("/completion", {"prompt": "go"}, headers)
            reply.read(len(chunks_of("/completion")[0]))
            reply.close()
            proxy.post("/completion", {"prompt": "go"}, {"X-Annals-Scope": second}).read()
        proxy.stop()
        stored = [family["scope"] for family in proxy.ask("profile", "prefix")["families"]]
        self.assertEqual(stored, scopes)

    def test_tool_results_are_clipped_alike_each_time(self):
        proxy = self.start("--clip-tool-results", "5")
        result = {"role": "tool", "content": "1234é6789"}
        for more in ([], [{"role": "user", "content": "a long question"}]):
            proxy.post("/api/chat", {"messages": [result, *more]}).read()
            sent = json.loads(self.server.seen[-1][2])["messages"]
            self.assertEqual(sent, [result | {"content": "1234\n[6 bytes clipped]"}, *more])

    def test_errors_and_disconnects_pass_through_both_ways(self):
        proxy = self.start()
        for status in (307, 429, 500):
            reply = proxy.post("/api/chat", chat(RULES), {"X-Status": str(status)})
            self.assertEqual(reply.status, status)
            self.assertEqual(reply.read(), b"".join(chunks_of("/api/chat")))
        self.assertEqual(len(self.server.seen), 3)
        with self.assertRaises(IncompleteRead):
            proxy.post("/api/chat", chat(RULES), {"X-Way": "cut"}).read()
        for way in ("hang", "silent"):
            with socket.create_connection(("127.0.0.1", proxy.port)) as client:
                head = f"POST /api/chat HTTP/1.1\r\nHost: localhost:{proxy.port}\r\nX-Way: {way}\r\n"
                client.sendall(f'{head}Content-Length: 14\r\n\r\n{{"prompt":"a"}}'.encode())
            self.assertTrue(self.server.hung_up.acquire(timeout=60), way)
        proxy.stop()
        self.assertEqual(proxy.ask("profile")["failure"], "interrupted")

    def test_a_reply_that_was_cut_off_fails_a_run_but_leaving_after_the_end_does_not(self):
        proxy = self.start()
        reply = proxy.post("/completion", {"prompt": "go"}, {"X-Way": "hang"})
        reply.read(len(chunks_of("/completion")[0]))
        reply.close()
        self.assertTrue(self.server.hung_up.acquire(timeout=60))
        proxy.post("/api/chat", {"messages": [], "keep_alive": 0}).read()
        proxy.stop()
        self.assertEqual(proxy.ask("profile")["status"], "completed")
        with record(ANNALS, self.url) as cut:
            cut.post("/api/generate", {"prompt": "go"}).read()
            cut.stop()
            self.assertEqual(cut.ask("profile")["failure"], "cut_off")

    def test_only_this_machine_is_served_and_only_the_upstream_is_reached(self):
        proxy = self.start()
        for headers in ({"Host": "example.invalid"}, {"Origin": "http://example.invalid"}):
            self.assertEqual(proxy.post("/api/chat", {}, headers).status, 403)
        own = {"Host": f"127.0.0.1:{proxy.port}"}
        self.assertEqual(proxy.post(f"{self.url}/api/chat", {}, own).status, 403)
        self.assertEqual(self.server.seen, [])
        listening = f"0100007F:{proxy.port:04X} 00000000:0000 0A"
        self.assertIn(listening, Path("/proc/net/tcp").read_text())

    def test_it_keeps_serving_when_the_store_fails(self):
        with tempfile.NamedTemporaryFile() as not_a_folder:
            proxy = self.start(ANNALS_HOME=not_a_folder.name)
            for _ in range(2):
                self.assertEqual(proxy.post("/api/chat", chat(RULES)).status, 200)
            self.assertIn("were not stored", proxy.stop())

    def test_https_is_reached_only_with_a_trusted_certificate(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        make = "openssl req -x509 -nodes -newkey rsa:2048 -keyout key -out cert -subj /CN=127.0.0.1"
        words = [*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run(words, cwd=folder, check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(f"{folder}/cert", f"{folder}/key")
        self.server.socket = context.wrap_socket(self.server.socket, server_side=True)
        self.url = self.url.replace("http", "https")
        trusting = self.start(SSL_CERT_FILE=f"{folder}/cert")
        self.assertEqual(trusting.post("/api/chat", {}).read(), b"".join(chunks_of("/api/chat")))
        with record(ANNALS, self.url) as doubting:
            self.assertEqual(doubting.post("/api/chat", {}).status, 502)


if __name__ == "__main__":
    unittest.main(warnings="ignore")
