// Finds the languages that a review has no use for, so that their packages are neither copied nor installed.

import { cleanEnv } from "../base/environment.ts";
import { gitList } from "../git/git.ts";
import { LANGUAGES, languageOf } from "../languages/list.ts";
import type { Started } from "../model/review.ts";
import { followDeclared } from "../runs/routes.ts";

/** A language is in use if the command may run it, the diff changes its code, or code that does run names its tools. */
export async function unusedLanguages({ repo, test, build, files }: Started): Promise<string[]> {
  const { steps, routes } = followDeclared(repo, { ...test, outputs: [] }, cleanEnv());
  if (build || routes.length === 0 || routes.length < steps.length) return [];
  const used = LANGUAGES.filter(
    (each) =>
      routes.some(({ runner }) => each.runners.includes(runner)) || files.some(({ path }) => languageOf(path) === each),
  );
  const command = JSON.stringify([test.command, routes.map(({ invocation: { prefix, argv } }) => [prefix, argv])]);
  const runs = (path: string): boolean => /\.(ba)?sh$/.test(path) || used.some(({ source }) => source.test(path));
  const present = await gitList(repo, ["ls-files", "-z"]);
  const endings = new Set(present.filter(runs).map((path) => `*${path.slice(path.lastIndexOf("."))}`));
  const unused = LANGUAGES.filter((each) => !used.includes(each)).map(async ({ name, dependencies }) => {
    const words = dependencies?.namedBy;
    if (!words || words.test(command)) return words ? [] : [name];
    const naming = await gitList(repo, ["grep", "-lzIE", words.source, "--", ...endings], { accept: [1] });
    return naming.length > 0 ? [] : [name];
  });
  return (await Promise.all(unused)).flat();
}
