// The Python process: started on first use, spoken to in JSON lines, and started again if it dies.
import { spawn } from "node:child_process";
import { parse } from "node:path";

const PROTOCOL = 1;
const TIMEOUT_MS = 10_000; // the host blocks a call after 15 s
const FAILURES_BEFORE_A_PAUSE = 3;
const PAUSE_MS = 30_000;
const LONGEST_LINE = 32 * 2 ** 20;
const MOST_UNREAD = 4 * LONGEST_LINE;

const withoutPixels = (_, value) => (value?.type === "image" ? { type: "image", data: "" } : value);

export class Bridge {
  #command;
  #timeoutMs;
  #child;
  #pending = new Map();
  #nextId = 0;
  #failures = 0;
  #lastFailure = { at: 0, message: "" };
  #reported;

  constructor({ command, timeoutMs = TIMEOUT_MS }) {
    this.#command = command;
    this.#timeoutMs = timeoutMs;
  }

  // Never throws. The next question reports a bridge that is down.
  tell(hook, session, event) {
    try {
      this.#send({ hook, session }, event);
    } catch {}
  }

  async ask(hook, session, event) {
    const id = this.#nextId++;
    this.#send({ id, hook, session }, () => event);
    let timer;
    try {
      const answer = await new Promise((resolve, reject) => {
        this.#pending.set(id, { resolve, reject });
        // If the host was the one that stalled, the answer is in the pipe, and is read before an immediate runs.
        const giveUp = () => this.#pending.has(id) && this.#fail(`no answer within ${this.#timeoutMs} ms`);
        timer = setTimeout(() => setImmediate(giveUp), this.#timeoutMs);
      });
      if (!Array.isArray(answer.log)) throw new Error(String(answer.error ?? "its answer could not be read"));
      this.#failures = 0;
      this.#reported = undefined;
      return answer;
    } finally {
      clearTimeout(timer);
    }
  }

  // True once for each fault, until the bridge works again.
  isNews(message) {
    const before = this.#reported;
    this.#reported = message;
    return message !== before;
  }

  stop(why) {
    const child = this.#child;
    this.#child = undefined;
    child?.stdin?.destroy();
    if (child?.pid) child.kill("SIGKILL"); // it keeps nothing on disk
    for (const { reject } of this.#pending.values()) reject(new Error(why));
    this.#pending.clear();
  }

  #fail(message) {
    this.#failures += 1;
    this.#lastFailure = { at: Date.now(), message };
    this.stop(message);
  }

  #send(request, event) {
    const { stdin } = this.#child ?? this.#start();
    const write = (line) => stdin.write(`${line}\n`);
    if (stdin.writableLength > MOST_UNREAD) {
      this.#fail("it has stopped reading");
      throw new Error(this.#lastFailure.message);
    }
    try {
      const line = JSON.stringify({ protocol: PROTOCOL, ...request, event: event() }, withoutPixels);
      if (line.length > LONGEST_LINE) throw new Error("an event is over the limit of 32 MiB");
      write(line);
    } catch (error) {
      // With a hole in its history, the guard would take known values for guesses.
      write(JSON.stringify({ protocol: PROTOCOL, hook: "lost", session: request.session }));
      throw error;
    }
  }

  #start() {
    if (this.#failures >= FAILURES_BEFORE_A_PAUSE && Date.now() - this.#lastFailure.at < PAUSE_MS) {
      throw new Error(this.#lastFailure.message);
    }
    if (!this.#command) throw new Error("it is not set up; run `claw-analyze hook install openclaw`");
    const [program, ...options] = this.#command;
    // At the root, a relative PYTHONPATH cannot reach what an agent wrote.
    const child = spawn(program, options, { cwd: parse(program).root || "/", windowsHide: true });
    const fail = (message) => this.#child === child && this.#fail(message);
    child.on("error", (error) => fail(error.message));
    if (!child.stdin) throw new Error("it could not be started");
    this.#child = child;

    let unread = "";
    let complaint = "";
    child.stdout.setEncoding("utf8").on("data", (text) => {
      const lines = (unread + text).split("\n");
      unread = lines.pop();
      if (this.#child === child) lines.forEach((line) => this.#hear(line));
      if (unread.length > 2 ** 20) fail("its answer could not be read");
    });
    child.stderr.setEncoding("utf8").on("data", (text) => (complaint = (complaint + text).slice(-500)));
    child.on("close", (status, signal) => {
      fail(`it ended with ${signal ?? `status ${status}`}. ${complaint.trim().split("\n").pop()}`.trim());
    });
    // A host that has finished must be free to end. The child ends when its input closes.
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.on("error", () => {}).unref();
    child.unref();
    return child;
  }

  #hear(line) {
    try {
      const answer = JSON.parse(line);
      this.#pending.get(answer.id)?.resolve(answer);
      this.#pending.delete(answer.id);
    } catch {
      // Something else printed it, such as a site's start-up file for Python.
    }
  }
}
