// The real program, with a home of its own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

export const call = (id, name, input) => ({ type: "tool_use", id, name, input });
export const result = (id, content, isError = false) => ({ type: "tool_result", tool_use_id: id, content, is_error: isError });

export class Served {
  home = realpathSync(mkdtempSync(join(tmpdir(), "annals-page-")));
  project = join(this.home, "project");
  #options = { cwd: this.project, env: { HOME: this.home, TMPDIR: this.home, PATH: process.env.PATH, TZ: "UTC", USER: "lead" } };
  #written = 0;

  constructor(...flags) {
    this.flags = flags;
    mkdirSync(this.project);
  }

  run(...words) {
    return execFileSync(process.argv[2], [...this.flags, ...words], { ...this.#options, encoding: "utf8", stdio: "pipe" });
  }

  git(...words) {
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.org", ...words], { ...this.#options, stdio: "pipe" });
  }

  write(path, content) {
    mkdirSync(dirname(join(this.project, path)), { recursive: true });
    writeFileSync(join(this.project, path), content);
  }

  // Adds to a log of Claude Code's. Each message is a role, its content, and perhaps more members.
  log(id, messages, { start = 1.77e12, cwd = this.project } = {}) {
    const lines = messages.map(([role, content, more], at) => {
      const number = ++this.#written;
      const place = { uuid: `${id}-${number}`, sessionId: id, cwd, timestamp: new Date(start + at) };
      return `${JSON.stringify({ type: role, ...place, message: { role, id: `m${number}`, content, ...more } })}\n`;
    });
    mkdirSync(join(this.home, ".claude/projects/p"), { recursive: true });
    appendFileSync(join(this.home, `.claude/projects/p/${id}.jsonl`), lines.join(""));
  }

  // Imports a session in Annals' own format, which any host may have.
  import(session, events) {
    const head = { annals: 1, kind: "session", cwd: this.project, ...session };
    const records = [head, ...events.map((event) => ({ time: "2024-03-14T09:00:00Z", text: "", ...event }))];
    const path = join(this.home, `${session.id}.jsonl`);
    writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    this.run("index", path);
  }

  async start() {
    this.server = spawn(process.argv[2], [...this.flags, "serve", "--port", "0"], { ...this.#options, stdio: ["ignore", "pipe", "ignore"] });
    [this.url] = await once(createInterface(this.server.stdout), "line");
    return this;
  }

  at(address) {
    return `${this.url}#/${address}`;
  }

  async stop() {
    if (this.server?.exitCode === null && this.server.kill()) await once(this.server, "exit");
    rmSync(this.home, { recursive: true, force: true });
  }
}
