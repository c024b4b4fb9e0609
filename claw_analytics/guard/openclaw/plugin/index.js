// Passes OpenClaw's events to the guard, which runs in Python, and its decisions back.
import { Bridge } from "./bridge.js";

const BLOCKED = "claw-guard blocked this:";

// OpenClaw loads several copies of this module, and one session's events reach different ones.
const shared = (globalThis[Symbol.for("claw-analytics.bridges.1")] ??= new Map());

function acquire(api, config) {
  const name = JSON.stringify(config);
  if (!shared.has(name)) shared.set(name, { bridge: new Bridge(config), users: 0 });
  const entry = shared.get(name);
  entry.users += 1;
  api.lifecycle?.onDispose?.(() => {
    if (--entry.users > 0) return;
    shared.delete(name);
    entry.bridge.stop("the plugin was unloaded");
  });
  return entry.bridge;
}

const sessionOf = (event, ctx) => ctx?.sessionKey ?? event?.sessionKey ?? ctx?.sessionId ?? event?.sessionId;

// What each hook passes on. The rest of an event can be large, and the guard does not read it.
const TOLD = {
  llm_input: ({ runId, systemPrompt, prompt, historyMessages }, ctx) => ({
    runId,
    systemPrompt,
    prompt,
    historyMessages,
    provenance: ctx?.inputProvenance,
  }),
  before_message_write: ({ message }) => ({ message }),
  after_tool_call: ({ toolName, toolCallId, result, error }) => ({ toolName, toolCallId, result, error }),
};

function register(api) {
  const config = api.pluginConfig ?? {};
  const bridge = acquire(api, config);

  function log(line) {
    try {
      api.logger.warn(line);
    } catch {
      // A throw from a handler would block the call.
    }
  }

  // Resolves to the reason for a block, if there is one. It never rejects.
  async function ask(hook, event, ctx, fields, failClosed) {
    try {
      const picked = Object.fromEntries(fields.map((name) => [name, event[name]]));
      const answer = await bridge.ask(hook, sessionOf(event, ctx), picked);
      answer.log.forEach(log);
      return answer.block;
    } catch (error) {
      const outcome = config.failClosed ? "tool calls are blocked" : "the agent goes on unchecked";
      if (bridge.isNews(error.message)) log(`claw-guard is not working, so ${outcome}: ${error.message}`);
      if (failClosed) return `${BLOCKED} The guard is not working and is set to fail closed. Stop, and tell the user.`;
    }
  }

  for (const [hook, pick] of Object.entries(TOLD)) {
    api.on(hook, (event, ctx) => {
      const session = sessionOf(event, ctx);
      if (session) bridge.tell(hook, session, () => pick(event, ctx));
    });
  }

  api.on("before_tool_call", async (event, ctx) => {
    // A call from outside any session is an operator's, not an agent's.
    if (!sessionOf(event, ctx)) return;
    const reason = await ask("before_tool_call", event, ctx, ["toolName", "toolCallId", "params"], config.failClosed);
    if (reason) return { block: true, blockReason: reason };
  });

  api.on("before_agent_finalize", async (event, ctx) => {
    const reason = await ask("before_agent_finalize", event, ctx, ["lastAssistantMessage", "stopHookActive"], false);
    if (!reason) return;
    return { action: "revise", reason, retry: { instruction: reason, idempotencyKey: "claw-guard", maxAttempts: 1 } };
  });
}

export default { id: "claw-analytics", name: "claw-guard", register };
