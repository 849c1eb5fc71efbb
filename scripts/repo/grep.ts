// Searches a tree for the names of changed functions.

import { git } from "./git.ts";

const MAX_MATCHES = 2000;
const MAX_MATCH_LENGTH = 300;

/** Whole-word matches in a tree's tracked text files. */
export async function grepWords(
  tree: string,
  words: string[],
): Promise<{ path: string; line: number; text: string }[]> {
  if (words.length === 0) return [];
  const args = ["grep", "-z", "-n", "-I", "-w", "-F", "--no-color", "--no-column", "-f", "-"];
  const found = await git(tree, args, { input: words.join("\n"), accept: [1, 128] });
  return found.split("\n", MAX_MATCHES).flatMap((entry) => {
    const [path = "", line, text] = entry.split("\0");
    return text === undefined ? [] : [{ path, line: Number(line), text: text.slice(0, MAX_MATCH_LENGTH) }];
  });
}
