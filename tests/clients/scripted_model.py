"""A model on loopback that makes a fixed list of tool calls, in four protocols."""

import json
import sys
import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
Call = tuple[str, Json | str]  # A tool's name, and its arguments or its script.

# Claude Code writes its log a moment late, which no real model outruns.
ANSWER_SECONDS = 0.3
PROMPT = "Paint the shed"
SUBTASK = "Count the narwhals"
SUMMARY = "The shed is green, and the walrus is missing. "
# Side requests that offer tools all the same.
SIDE_REQUESTS = ["ultra-short dashboard line"]
API_ERROR = "The scripted model refuses this request"


@dataclass
class Answer:
    """Text, unless it has a call."""

    purpose: str  # "main", "subagent", "compaction" or "side".
    id: str
    text: str
    call: Call | None = None
    input: int = 0  # Without the cached tokens.
    cached: int = 0
    output: int = 0


def responses_events(answer: Answer) -> list[Json]:
    item: Json = {"type": "message", "role": "assistant", "id": f"msg_{answer.id}"}
    item["content"] = [{"type": "output_text", "text": answer.text}]
    if answer.call:
        tool, arguments = answer.call
        namespace, _, name = tool.rpartition("/")
        item = {"call_id": f"call_{answer.id}", "name": name}
        item |= {"namespace": namespace} if namespace else {}
        if isinstance(arguments, str):
            item |= {"type": "custom_tool_call", "input": arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(arguments)}
    usage = {
        "input_tokens": answer.input + answer.cached,
        "input_tokens_details": {"cached_tokens": answer.cached},
        "output_tokens": answer.output,
        "total_tokens": answer.input + answer.cached + answer.output,
    }
    response = {"id": f"resp_{answer.id}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response | {"usage": usage}},
    ]


def chat_completion(answer: Answer) -> Json:
    message: Json = {"role": "assistant", "content": answer.text}
    if answer.call:
        function = {"name": answer.call[0], "arguments": json.dumps(answer.call[1])}
        call = {"index": 0, "id": f"call_{answer.id}", "type": "function", "function": function}
        message |= {"content": None, "tool_calls": [call]}
    usage = {
        "prompt_tokens": answer.input + answer.cached,
        "prompt_tokens_details": {"cached_tokens": answer.cached},
        "completion_tokens": answer.output,
        "total_tokens": answer.input + answer.cached + answer.output,
    }
    reason = "tool_calls" if answer.call else "stop"
    head = {"id": f"chat_{answer.id}", "object": "chat.completion", "model": "scripted"}
    choice = {"index": 0, "message": message, "finish_reason": reason}
    return head | {"created": int(time.time()), "choices": [choice], "usage": usage}


def chat_events(answer: Answer) -> list[Json]:
    whole = chat_completion(answer)
    choice = whole["choices"][0]
    chunk = whole | {"object": "chat.completion.chunk", "usage": None}
    return [
        chunk | {"choices": [{"index": 0, "delta": choice["message"]}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]},
        chunk | {"choices": [], "usage": whole["usage"]},
    ]


def google_reply(answer: Answer) -> Json:
    part: Json = {"text": answer.text}
    if answer.call:
        part = {"functionCall": {"name": answer.call[0], "args": answer.call[1]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {
        "promptTokenCount": answer.input + answer.cached,
        "cachedContentTokenCount": answer.cached,
        "candidatesTokenCount": answer.output,
        "totalTokenCount": answer.input + answer.cached + answer.output,
    }
    return {"candidates": [candidate], "usageMetadata": usage}


def anthropic_events(answer: Answer) -> list[Json]:
    usage = {
        "input_tokens": answer.input,
        "cache_read_input_tokens": answer.cached,
        "output_tokens": answer.output,
    }
    message = {"id": f"msg_{answer.id}", "role": "assistant", "model": "scripted", "usage": usage}
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": answer.text}
    if answer.call:
        tool, arguments = answer.call
        block = {"type": "tool_use", "id": f"toolu_{answer.id}", "name": tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    stop = {"stop_reason": "tool_use" if answer.call else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"type": "message", "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


# By the end of the path.
STREAMS: dict[str, Callable[[Answer], list[Json]]] = {
    "/responses": responses_events,
    "/chat/completions": chat_events,
    ":streamGenerateContent": lambda answer: [google_reply(answer)],
    "/messages": anthropic_events,
}
DOCUMENTS: dict[str, Callable[[Answer], Json]] = {
    "/chat/completions": chat_completion,
    ":generateContent": google_reply,
}


class ScriptedModel(ThreadingHTTPServer):
    """Answers each request with the next call, and with text when none is left. It is also a
    proxy that refuses everything, so that a client reaches nothing else."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[Call] = []
        self.subagent_calls: list[Call] = []
        self.reply = ""  # In place of the usual one.
        self.is_compacting = False
        self.refuses = False
        self.requests: list[str] = []  # Those that offered tools.
        self.served: list[Answer] = []
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A client may exit before its side request is answered.
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)

    def answer(self, body: str) -> Answer:
        request = json.loads(body)
        answer = Answer("side", uuid.uuid4().hex, f"Answer {len(self.served)}.")
        # Requests for a title and the like offer no tools, or force one.
        has_tools = request.get("tools") or '"additional_tools"' in body
        if any(phrase in body for phrase in SIDE_REQUESTS):
            pass
        elif self.is_compacting and not (has_tools and SUMMARY in body):
            answer.purpose = "compaction"
            answer.text = f"<summary><state_snapshot>{SUMMARY * 15}</state_snapshot></summary>"
        elif has_tools and not isinstance(request.get("tool_choice"), dict):
            self.requests.append(body)
            is_subagent = SUBTASK in body and PROMPT not in body
            answer.purpose = "subagent" if is_subagent else "main"
            calls = self.subagent_calls if is_subagent else self.calls
            answer.text = self.reply or answer.text
            answer.call = calls.pop(0) if calls else None
        # Few clients log a side request, so it costs nothing. No two others cost the same.
        if answer.purpose != "side":
            step = len(self.served)
            answer.input, answer.cached, answer.output = 20000 + step, 3000 + step, 50 + step
        # Or the client would compact again.
        if answer.purpose == "main" and SUMMARY in body:
            answer.input -= 19000
        self.served.append(answer)
        return answer


class Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        path = self.path.partition("?")[0]
        end = next((end for end in STREAMS | DOCUMENTS if path.endswith(end)), None)
        # A request to a proxy names a whole URL.
        if not end or not path.startswith("/"):
            self.send_error(404)
            return
        if self.server.refuses:
            error = {"type": "invalid_request_error", "message": API_ERROR}
            self.send(400, "application/json", json.dumps({"error": error}))
            return
        with self.server.lock:
            answer = self.server.answer(body)
        time.sleep(ANSWER_SECONDS)
        if end in DOCUMENTS and not json.loads(body).get("stream"):
            self.send(200, "application/json", json.dumps(DOCUMENTS[end](answer)))
            return
        stream = ""
        for event in STREAMS[end](answer):
            stream += f"event: {event['type']}\n" if "type" in event else ""
            stream += f"data: {json.dumps(event)}\n\n"
        stream += "data: [DONE]\n\n" if end == "/chat/completions" else ""
        self.send(200, "text/event-stream", stream)

    def send(self, status: int, content_type: str, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_arguments: Any) -> None:
        pass
