// Measures the changed lines that a script's processes run, in all and case by case.

import { isProductFile } from "../languages/file-roles.ts";
import type { Measured } from "../languages/language.ts";
import { LANGUAGES } from "../languages/list.ts";
import type { RunContext } from "../languages/runner.ts";
import { isChangedLine, mergeCoverage } from "../model/line-coverage.ts";
import type { Coverage } from "../model/outcome.ts";
import type { ReviewedFile } from "../model/review.ts";
import { withEnv } from "./context.ts";

export interface Measuring {
  context: RunContext;
  /** `labelOf` turns what a process knew of its case into the case's label. */
  read(labelOf: (key: string) => string): Promise<{ coverage?: Coverage; linesRun?: Record<string, string[]> }>;
}

/** Every run gets the same variables, also one with nothing to `cover`, so that no case can tell them apart. */
export function measuring(
  plain: RunContext,
  files: ReviewedFile[],
  { folder, cover = [], isBuilt }: { folder: string; cover?: string[]; isBuilt: boolean },
): Measuring {
  const meters = LANGUAGES.flatMap(({ source, meter }) => {
    const own = (paths: string[]): string[] => paths.filter((path) => source.test(path) && isProductFile(path));
    const changed = own(files.map(({ path }) => path));
    return meter && changed.length > 0 ? meter({ context: plain, folder, changed, cover: own(cover), isBuilt }) : [];
  });
  return {
    context: withEnv(plain, Object.assign({}, ...meters.map(({ env }) => env))),
    async read(labelOf) {
      if (cover.length === 0) return {};
      const parts: Measured[] = (await Promise.all(meters.map((each) => each.read()))).flat();
      const byLabel = new Map<string, string[]>();
      for (const { label: key, coverage } of parts) {
        if (key === undefined) continue;
        const lines = files.flatMap((file) =>
          (coverage[file.path]?.hit ?? []).filter((at) => isChangedLine(file, at)).map((at) => `${file.path}:${at}`),
        );
        const label = labelOf(key);
        byLabel.set(label, [...new Set([...(byLabel.get(label) ?? []), ...lines])]);
      }
      return { coverage: mergeCoverage(parts.map(({ coverage }) => coverage)), linesRun: Object.fromEntries(byLabel) };
    },
  };
}
