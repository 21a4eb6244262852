// Asks magus guard about each of OpenCode's tool calls.
// `magus guard install` overwrites this file and `magus guard uninstall` removes it.
import { execFile } from "node:child_process";

const [PROGRAM, ...ARGS] = ["magus", "guard"];
const TIMEOUT_MS = 10_000;
const MAX_ANCESTORS = 32;

// OpenCode refuses a call whose hook throws, so a guard that is missing or fails says nothing.
function judge(event) {
  return new Promise((resolve) => {
    const guard = execFile(PROGRAM, ARGS, { timeout: TIMEOUT_MS }, (_, answer) => resolve(answer));
    guard.stdin.on("error", () => {});
    guard.stdin.end(JSON.stringify(event));
  })
    .then(JSON.parse)
    .catch(() => undefined);
}

// A subagent is a session with a parent. A null parent proves the main thread.
async function lineage(id, findSession) {
  try {
    const { parentID, title } = await findSession(id);
    let root = parentID;
    for (let step = 0; root && step < MAX_ANCESTORS; step++) {
      const above = (await findSession(root).catch(() => undefined))?.parentID;
      if (!above) break;
      root = above;
    }
    return { parent_session_id: parentID ?? null, root_session_id: root, session_title: title };
  } catch {
    return {};
  }
}

// Advice is known before a call, and can be added only to its result.
function guardOf(cwd, findSession) {
  const advice = new Map();
  return {
    async before(session, call, tool, input) {
      const answer = await judge({
        host: "opencode",
        hook_event_name: "tool.execute.before",
        cwd,
        session_id: session,
        ...(await lineage(session, findSession)),
        tool_name: tool,
        tool_input: input,
      });
      if (answer?.decision === "deny") throw new Error(answer.reason);
      if (answer?.decision === "advise") advice.set(`${session}/${call}`, answer.context);
    },
    after(session, call, result) {
      const text = advice.get(`${session}/${call}`);
      if (!advice.delete(`${session}/${call}`)) return result;
      if (Array.isArray(result)) return [...result, { type: "text", text }];
      return result ? `${result}\n\n${text}` : text;
    },
  };
}

export default {
  id: "magus.guard",

  // OpenCode 1 calls this.
  async server({ client, directory }) {
    const guard = guardOf(directory, async (id) => (await client.session.get({ path: { id } })).data);
    return {
      "tool.execute.before": (call, { args }) =>
        guard.before(call.sessionID, call.callID, call.tool, args),
      "tool.execute.after": async (call, result) => {
        if (result) result.output = guard.after(call.sessionID, call.callID, result.output);
      },
    };
  },

  // OpenCode 2 calls this. So does OpenCode 1, with no tool hooks to offer.
  async setup({ location, session, tool }) {
    if (!tool?.hook) return;
    const guard = guardOf(location.directory, async (sessionID) => session.get({ sessionID }));
    await tool.hook("execute.before", (call) =>
      guard.before(call.sessionID, call.id, call.tool, call.input),
    );
    await tool.hook("execute.after", (call) => {
      const content = guard.after(call.sessionID, call.id, call.result?.content);
      if (call.result && content !== call.result.content) call.result = { ...call.result, content };
    });
  },
};
