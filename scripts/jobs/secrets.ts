// Collects the secrets that the runs of a review can see, before any of them starts, so that every step can mask them.

import { join } from "node:path";
import { attempt } from "../base/disk.ts";
import { readText } from "../base/read.ts";
import { alsoMask, secretsIn, secretsInFile } from "../base/secrets.ts";
import { listIgnored } from "../git/repository.ts";
import { languageOf } from "../languages/list.ts";
import type { Started } from "../model/review.ts";
import { load, store } from "../store/state.ts";
import { survey } from "../trees/survey.ts";

const MAX_BYTES = 64 * 1024;

export async function findSecrets({ folder, repo, env = {} }: Pick<Started, "folder" | "repo" | "env">): Promise<void> {
  const known = load(folder, "secrets");
  // The trees get their copies of the ignored files once, but a later worker may have other variables.
  const { inputs, vendored } = survey(repo, known ? [] : await listIgnored(repo));
  const inFiles = inputs
    .filter(({ path }) => !vendored.some((each) => path.startsWith(`${each}/`)))
    .flatMap(({ path }) => {
      const text = attempt(() => readText(join(repo, path), MAX_BYTES)) ?? "";
      return text.includes("\0") ? [] : secretsInFile(text, Boolean(languageOf(path)));
    });
  const all = [...new Set([...(known ?? []), ...secretsIn({ ...process.env, ...env }), ...inFiles])];
  store(folder, "secrets", all);
  alsoMask(all);
}
