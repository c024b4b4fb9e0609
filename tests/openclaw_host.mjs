// Plays OpenClaw: loads the plugin, fires the hook that each line of input names, and prints what came of it.
import { cpSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [source, scratch, config] = process.argv.slice(2);
const log = [];
const disposers = [];

// The real host imports copies of the plugin, and gives a session's events to more than one of them.
async function load(name) {
  cpSync(source, `${scratch}/${name}`, { recursive: true });
  const handlers = {};
  const plugin = await import(pathToFileURL(`${scratch}/${name}/index.js`));
  plugin.default.register({
    pluginConfig: JSON.parse(config),
    logger: { warn: (line) => log.push(line) },
    lifecycle: { onDispose: (dispose) => disposers.push(dispose) },
    on: (hook, handler) => (handlers[hook] = handler),
  });
  return handlers;
}
const [gateway, runner] = [await load("gateway"), await load("runner")];

async function fire({ hook, event, ctx }) {
  if (hook === "dispose") return disposers.shift()();
  if (event.isCyclic) event.message.itself = event.message;
  const result = (event.message?.role === "user" ? gateway : runner)[hook](event, ctx);
  if (hook === "before_message_write" && result !== undefined) throw new Error("this hook must be synchronous");
  return result;
}

for await (const line of createInterface({ input: process.stdin })) {
  const results = await Promise.all(JSON.parse(line).map(fire));
  console.log(JSON.stringify({ results, log: log.splice(0) }));
}
