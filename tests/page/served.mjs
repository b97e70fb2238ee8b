// The real program, with a home of its own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

export class Served {
  home = realpathSync(mkdtempSync(join(tmpdir(), "annals-page-")));
  #options = { cwd: this.home, env: { HOME: this.home, TMPDIR: this.home, PATH: process.env.PATH } };

  constructor(...flags) {
    this.flags = flags;
  }

  run(...words) {
    return execFileSync(process.argv[2], [...this.flags, ...words], { ...this.#options, encoding: "utf8", stdio: "pipe" });
  }

  // Each message is a role and its content.
  writeLog(id, messages) {
    const lines = messages.map(([role, content], at) => {
      const place = { uuid: `${id}-${at}`, sessionId: id, cwd: this.home, timestamp: new Date(1.77e12 + at * 1000) };
      return `${JSON.stringify({ type: role, ...place, message: { role, id: `m${id}${at}`, content } })}\n`;
    });
    mkdirSync(join(this.home, ".claude/projects/p"), { recursive: true });
    writeFileSync(join(this.home, `.claude/projects/p/${id}.jsonl`), lines.join(""));
  }

  async start() {
    this.server = spawn(process.argv[2], [...this.flags, "serve", "--port", "0"], { ...this.#options, stdio: ["ignore", "pipe", "ignore"] });
    [this.url] = await once(createInterface(this.server.stdout), "line");
    return this;
  }

  async stop() {
    if (this.server.exitCode === null && this.server.kill()) await once(this.server, "exit");
    rmSync(this.home, { recursive: true, force: true });
  }
}

export function openBrowser(home) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, env: { HOME: home, PATH: process.env.PATH }, args: ["--no-proxy-server"] });
}
