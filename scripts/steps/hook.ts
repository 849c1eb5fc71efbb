// What an agent host runs when a session starts and when a turn ends: it checks what the session has changed.

import { join } from "node:path";
import { entryAt } from "../base/disk.ts";
import { hash } from "../base/hash.ts";
import { parseJson } from "../base/read.ts";
import { asStop, badInput } from "../base/stop.ts";
import { clip, oneLine } from "../base/text.ts";
import { gitList } from "../git/git.ts";
import { keepSession, sessionOf } from "../store/cache.ts";
import { readGiven } from "../store/inputs.ts";
import type { HookOptions } from "./hook/settings.ts";
import type { Output } from "./step.ts";

/** The fields that Claude Code and Codex both send. */
interface HookInput {
  hook_event_name?: string;
  session_id?: string;
  stop_hook_active?: boolean;
}

/** Both hosts hand standard error to the agent on this exit code, and have it go on. */
const TELL_AGENT = 2;
const SILENT: Output = { json: {}, text: "" };

export async function hook(options: HookOptions): Promise<Output> {
  try {
    return await respond(options);
  } catch (error) {
    const { code, message } = asStop(error).detail;
    const json = { systemMessage: `jit-review did not check this turn: ${clip(oneLine(message), 400)}` };
    return code === "empty-diff" ? SILENT : { json, text: JSON.stringify(json) };
  }
}

async function respond(options: HookOptions): Promise<Output> {
  const input = parseJson<HookInput>(readGiven("the hook", "-"));
  if (!input?.hook_event_name) throw badInput("usage", "Its input names no event.", "Install the hook again.");
  const { root } = options;
  process.chdir(root);
  const key = hash(`${root}\0${input.session_id}`);
  const known = sessionOf(key);
  // A session starts again when it is resumed or compacted, and a turn that a hook has prolonged is left alone.
  if (input.hook_event_name === "SessionStart" ? known : input.stop_hook_active) return SILENT;
  const session = { said: [], ...known, stamp: await stampOf(root) };
  if (session.stamp === known?.stamp) return SILENT;
  keepSession(key, root, session);
  const { checkSession, noteSession } = await import("./hook/session.ts");
  if (input.hook_event_name === "SessionStart") return noteSession(key).then(() => SILENT);
  const { text, said } = await checkSession(key, session.said, options);
  keepSession(key, root, { ...session, said });
  return text ? { json: {}, text, toError: true, exit: TELL_AGENT } : SILENT;
}

/** Changes with any edit, and is quick to take. */
async function stampOf(root: string): Promise<string> {
  const entries = await gitList(root, [
    "status",
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-renames",
    "--untracked-files=all",
  ]);
  const times = entries.map((entry) => {
    const stats = entryAt(join(root, entry.replace(/^(\? |1( \S+){7} |u( \S+){9} )/, "")));
    return [entry, stats?.size, stats?.ctimeMs];
  });
  return hash(JSON.stringify(times));
}
