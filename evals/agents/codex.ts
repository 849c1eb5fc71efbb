// Codex in its headless mode. Later turns resume the first one's thread.

import { type Agent, exitError, increments, jsonLines } from "./agent.ts";

/** What is read of the Codex SDK's `ThreadEvent`. */
interface Event {
  type: string;
  thread_id?: string;
  item?: { type: string; text?: string };
  /** The whole thread's so far. `input_tokens` includes the cached ones. */
  usage?: { input_tokens: number; output_tokens: number };
  error?: { message: string };
  message?: string;
}

const TOOLS = ["command_execution", "file_change", "mcp_tool_call", "web_search"];

export const codexCalls = (transcript: string): number =>
  jsonLines<Event>(transcript).filter(({ type, item }) => type === "item.completed" && TOOLS.includes(item?.type ?? ""))
    .length;

export function codex(model?: string): Agent {
  return {
    host: "codex",
    begin: ({ workspace }) => {
      let thread: string | undefined;
      const newTokens = increments();
      return async ({ prompt }, launch) => {
        // `resume` takes neither --sandbox nor --add-dir, so they go before it.
        const command = [
          ...["codex", "exec", "--json", "--sandbox", "workspace-write", "--add-dir", workspace],
          ...(model ? ["--model", model] : []),
          ...(thread ? ["resume", thread] : []),
          "-",
        ];
        const ended = await launch(command, prompt);
        const events = jsonLines<Event>(ended.stdout);
        const last = (type: string): Event | undefined => events.findLast((event) => event.type === type);
        thread ??= last("thread.started")?.thread_id;
        const said = events.findLast(({ type, item }) => type === "item.completed" && item?.type === "agent_message");
        const completed = last("turn.completed");
        const failure = last("turn.failed")?.error?.message ?? last("error")?.message;
        return {
          reply: said?.item?.text ?? "",
          error: completed ? exitError(ended) : (failure ?? exitError(ended) ?? "codex did not complete the turn"),
          tokens: newTokens(completed?.usage && completed.usage.input_tokens + completed.usage.output_tokens),
          toolCalls: codexCalls(ended.stdout),
        };
      };
    },
  };
}
