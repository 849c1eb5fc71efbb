// Claude Code in its headless mode. Later turns resume the first one's session.

import { type Agent, exitError, increments, jsonLines } from "./agent.ts";

/** What is read of the Agent SDK's `SDKResultMessage`. */
interface Message {
  type: string;
  message?: { content: { type: string }[] };
  is_error?: boolean;
  result?: string;
  errors?: string[];
  session_id?: string;
  total_cost_usd?: number;
  modelUsage?: Record<string, Partial<Record<(typeof TOKEN_FIELDS)[number], number>>>;
}

const TOKEN_FIELDS = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"] as const;

export function claudeCalls(transcript: string): number {
  const blocks = jsonLines<Message>(transcript).flatMap(
    ({ type, message }) => (type === "assistant" && message?.content) || [],
  );
  return blocks.filter(({ type }) => type === "tool_use").length;
}

export function claude(model?: string): Agent {
  return {
    host: "claude",
    begin: ({ workspace }) => {
      let session: string | undefined;
      const [newTokens, newCost] = [increments(), increments()];
      return async ({ prompt }, launch) => {
        const command = [
          ...["claude", "--print", "--output-format", "stream-json", "--verbose"],
          // The user's own skills and settings, which may hold another copy of this skill, stay out.
          ...["--setting-sources", "project"],
          ...["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Skill", "--add-dir", workspace],
          ...(model ? ["--model", model] : []),
          ...(session ? ["--resume", session] : []),
        ];
        const ended = await launch(command, prompt);
        const messages = jsonLines<Message>(ended.stdout);
        const last = messages.findLast((message) => message.type === "result");
        if (!last) return { reply: "", error: exitError(ended) ?? "claude printed no result" };
        session = last.session_id;
        const counts = Object.values(last.modelUsage ?? {}).flatMap((used) => TOKEN_FIELDS.map((name) => used[name]));
        return {
          reply: last.result ?? "",
          error: last.is_error ? last.errors?.join("; ") || last.result || "claude failed" : exitError(ended),
          tokens: newTokens(counts.reduce((sum: number, each) => sum + (each ?? 0), 0)),
          toolCalls: claudeCalls(ended.stdout),
          costUsd: newCost(last.total_cost_usd),
        };
      };
    },
  };
}
