// `install --hook`: adds the hook to a host's settings for this project, or takes it out. All else in the file stays.

import { join } from "node:path";
import { locate, realPath } from "../../base/authority.ts";
import { remove, writeFile } from "../../base/files.ts";
import { parseJson, readText } from "../../base/read.ts";
import { badInput } from "../../base/stop.ts";
import { stepCommand } from "../../base/text.ts";
import { chooseCommand } from "../../command/choose-command.ts";
import { findBuildCommand } from "../../command/declared-command.ts";
import { suggestCommands } from "../../evidence/suggestions.ts";
import { openRepository } from "../../git/repository.ts";
import { AT_ROOT } from "../start/request.ts";
import type { Output } from "../step.ts";

const FILES: Record<string, string> = { claude: ".claude/settings.local.json", codex: ".codex/hooks.json" };
const EVENTS = ["SessionStart", "Stop"];
const OURS = /jit\.mjs'? hook --root /;
/** The host's own limit leaves time to end the runs and to clear up. */
const SPARE_SECONDS = 30;

export interface HookOptions {
  root: string;
  /** The commands that were declared when the hook was installed. */
  declared: string;
  seconds: number;
}

export interface HookInstall {
  host: string;
  global?: boolean;
  remove?: boolean;
  seconds: number;
}

interface Settings {
  hooks?: Record<string, { hooks?: { command?: string }[] }[]>;
}

/** All that the hook would run, as one line. */
export function declaredCommands(root: string): string {
  const { command } = chooseCommand(root, AT_ROOT, undefined, suggestCommands);
  return [findBuildCommand(root, AT_ROOT)?.command, command].filter(Boolean).join("; ");
}

export async function installHook({ host, global, remove: isRemoval, seconds }: HookInstall): Promise<Output> {
  const name = Object.hasOwn(FILES, host) && FILES[host];
  if (!name || global)
    throw badInput(
      "usage",
      "A hook is for one project, in Claude Code or Codex.",
      "Leave --global out, and give --host claude or --host codex.",
    );
  const { root } = await openRepository(process.cwd());
  const file = join(root, name);
  const text = readText(file)?.trim() || "{}";
  const settings = parseJson<Settings>(text);
  const hooks = settings?.hooks ?? {};
  if (
    settings?.constructor !== Object ||
    hooks.constructor !== Object ||
    EVENTS.some((event) => !Array.isArray(hooks[event] ?? []))
  )
    throw badInput(
      "bad-settings",
      `${file} is not a JSON object with lists of hooks.`,
      "Nothing was changed. Mend it, then install again.",
    );
  const declared = isRemoval ? "" : declaredCommands(root);
  const command = stepCommand("hook", "--root", root, "--declared", declared, "--seconds", String(seconds));
  for (const event of EVENTS) {
    const others = (hooks[event] ?? []).flatMap((group) => {
      const kept = group.hooks?.filter((each) => !OURS.test(each.command ?? ""));
      return kept?.length === group.hooks?.length ? group : kept?.length ? { ...group, hooks: kept } : [];
    });
    const own = { type: "command", command, timeout: Math.ceil(seconds) + SPARE_SECONDS };
    hooks[event] = isRemoval ? others : [...others, { hooks: [own] }];
    if (hooks[event].length === 0) delete hooks[event];
  }
  settings.hooks = Object.keys(hooks).length > 0 ? hooks : undefined;
  const written = JSON.stringify(settings, null, /^[ \t]+/m.exec(text)?.[0] ?? 2);
  for (const path of [file, realPath(file)]) locate("install", path);
  if (written === "{}") remove(file);
  else writeFile(file, `${written}\n`);
  const undo = stepCommand("install", "--hook", "--host", host, "--remove");
  const trust = host === "codex" ? " Codex runs it once you have trusted it under /hooks." : "";
  return {
    json: { file, host, installed: !isRemoval },
    text: isRemoval
      ? `The hook is no longer in ${file}\nNext: nothing.`
      : `Added the hook to ${file}. At the end of a turn it runs ${declared}, unasked, for up to ${seconds} s.${trust}\nNext: start a new session. To undo this: ${undo}`,
  };
}
