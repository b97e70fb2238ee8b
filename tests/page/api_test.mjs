import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { after, test } from "node:test";

import { Served } from "./served.mjs";

const demo = await new Served("--demo").start();
after(() => demo.stop());
const { origin, searchParams } = new URL(demo.url);
const bearer = { authorization: `Bearer ${searchParams.get("token")}` };

function send(path, headers = bearer, body = undefined) {
  return new Promise((resolve) => {
    const sent = request(origin + path, { headers, method: body === undefined ? "GET" : "POST", agent: false }, async (response) => {
      resolve({ status: response.statusCode, headers: response.headers, text: (await response.toArray()).join("") });
    });
    sent.on("error", () => resolve({ status: "closed" })).end(body);
  });
}

test("nothing is served without the token, or to a foreign Host or Origin", async () => {
  for (const path of ["/", "/app.js", "/api/sessions", `/api/sessions?token=${"0".repeat(32)}`])
    assert.equal((await send(path, {})).status, 401, path);
  for (const foreign of [{ host: "example.org" }, { origin: "http://example.org" }, { origin: "null" }, { origin: "http://127.0.0.1:1" }, { "sec-fetch-site": "cross-site" }])
    assert.equal((await send("/api/sessions", { ...bearer, ...foreign })).status, 403);
  assert.equal((await send(`/api/sessions?${searchParams}`, { origin })).status, 200);
  assert.match((await send("/")).headers["content-security-policy"], /default-src 'none'; script-src 'self';/);
});

test("a route gives what its command prints", async () => {
  assert.equal((await send("/api/search?query=pool&limit=2")).text, demo.run("--json", "search", "pool", "--limit", "2").trim());
  assert.equal((await send("/api/task/show", bearer, '{"id": 1}')).text, demo.run("--json", "task", "show", "1").trim());
  assert.equal((await send("/api/task/show?id=99")).status, 404);
});

test("nothing is compressed, which would take longer than sending it", async () => {
  for (const path of ["/app.js", "/api/sessions"])
    assert.equal((await send(path, { ...bearer, "accept-encoding": "br, gzip" })).headers["content-encoding"], undefined);
});

test("every pinned route answers", async () => {
  const pinned = readFileSync(new URL("../fixtures/interface.txt", import.meta.url), "utf8");
  const routes = [...pinned.matchAll(/ route (GET|POST) (.*)/g)];
  assert.ok(routes.length > 20);
  for (const [, method, path] of routes) {
    const { text } = await (method === "GET" ? send(`${path}?nonsense`) : send(path, bearer, '{"nonsense": 1}'));
    assert.match(JSON.parse(text).error.message, /takes no "nonsense"/, path);
  }
});

test("no route runs a command, names a file or a store, or writes on a GET", async () => {
  for (const [path, status] of [
    ["/api/task/verify?id=1", 404], ["/api/forget?session=89a489d2", 404], ["/api/task/add?title=x", 400],
    ["/api/sessions?store=other", 400], ["/api/affected?run", 403], ["/api/show?session=89a489d2&out=leak", 403],
    ["/api/profile?run=89a489d2&html&out=leak", 403], ["/api/query?file=leak", 403], ["/api/query?text=RETURN+1&graph=g&db=x", 400],
  ])
    assert.equal((await send(path)).status, status, path);
  assert.equal(existsSync(`${demo.project}/leak`), false);
});

test("a large or malformed request is refused", async () => {
  const large = JSON.stringify({ title: "x", note: " ".repeat(3 << 20) });
  assert.equal((await send("/api/task/add", bearer, large)).status, 413);
  assert.match(String((await send("/api/task/add", { ...bearer, "transfer-encoding": "chunked" }, large)).status), /413|closed/);
  assert.equal((await send("/api/task/add", bearer, "[1")).status, 400);
  assert.equal(JSON.parse((await send("/api/task/list?all")).text).tasks.length, 6);
});

// The statuses of the replies that come before the server hangs up. The client never ends its side.
function statusesAfter(bytes) {
  return new Promise((resolve) => {
    let replies = "";
    const socket = connect(new URL(origin).port, "127.0.0.1", () => socket.write(bytes));
    socket.on("data", (data) => (replies += data)).on("error", () => {});
    socket.on("close", () => resolve([...replies.matchAll(/HTTP\/1\.1 (\d+)/g)].map(([, status]) => status).join(" ")));
  });
}

test("a head, a chunk's line or trailers past 64 KiB are dropped, on any request of a connection", async () => {
  const head = (start) => `${start} HTTP/1.1\r\nHost: ${new URL(origin).host}\r\nAuthorization: ${bearer.authorization}\r\n`;
  const get = head("GET /api/board");
  const post = `${head("POST /api/board")}Transfer-Encoding: chunked\r\n\r\n`;
  const long = "a".repeat(66_000);
  const headers = (count) => `X-Pad: ${"a".repeat(991)}\r\n`.repeat(count);
  for (const [bytes, expected] of [
    [`GET /${long}`, "431"], [`${get}X: ${long}`, "431"], [get + headers(66), "431"],
    [`${get}${headers(60)}\r\n${get}${headers(60)}\r\n${get}X: ${long}`, "200 200 431"],
    [`${post}2;${long}`, "413"], [`${post}2\r\n{}${long}`, "413"], [`${post}2\r\n{}\r\n0\r\nX: ${long}`, "413"],
    [`${post}${"1\r\n \r\n".repeat(20_000)}2\r\n{}\r\n0\r\n\r\n`, "200"],
  ])
    assert.equal(await statusesAfter(bytes), expected, bytes.slice(0, 200));
});
