"""A model on loopback that makes a fixed list of tool calls, in three vendors' protocols."""

import json
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
Call = tuple[str, Json]  # A tool's name, and its arguments.

# Claude Code writes its log a moment late, which no real model outruns.
ANSWER_SECONDS = 0.3


def openai_events(step: int, call: Call | None) -> list[Json]:
    item: Json = {"type": "message", "role": "assistant", "id": f"msg_{step}"}
    item["content"] = [{"type": "output_text", "text": "Stopping here."}]
    if call:
        namespace, _, name = call[0].rpartition("/")
        item = {"type": "function_call", "call_id": f"call_{step}", "name": name}
        item |= {"arguments": json.dumps(call[1])} | ({"namespace": namespace} if namespace else {})
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    return [
        {"type": "response.created", "response": {"id": f"resp_{step}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{step}", "usage": usage}},
    ]


def google_events(_step: int, call: Call | None) -> list[Json]:
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "Stopping."}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15}
    return [{"candidates": [candidate], "usageMetadata": usage}]


def anthropic_events(step: int, call: Call | None) -> list[Json]:
    usage = {"input_tokens": 10, "output_tokens": 5}
    message = {"id": f"msg_{step}", "role": "assistant", "model": "scripted", "usage": usage}
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Stopping here."}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{step}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"type": "message", "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


PROTOCOLS: dict[str, Callable[[int, Call | None], list[Json]]] = {
    "/responses": openai_events,
    ":streamGenerateContent": google_events,
    "/messages": anthropic_events,
}


class ScriptedModel(ThreadingHTTPServer):
    """Answers request N with call N, and any later one with text. It is also a proxy that
    refuses everything, so that a client reaches nothing else."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[Call] = []
        self.requests: list[str] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        path = self.path.partition("?")[0]
        events_for = next((make for end, make in PROTOCOLS.items() if path.endswith(end)), None)
        if not events_for:
            self.send_error(404)
            return
        step, call = len(self.server.requests), None
        # Requests for a title and the like offer no tools.
        if json.loads(body).get("tools"):
            self.server.requests.append(body)
            call = self.server.calls[step] if step < len(self.server.calls) else None
        time.sleep(ANSWER_SECONDS)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events_for(step, call):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_arguments: Any) -> None:
        pass
