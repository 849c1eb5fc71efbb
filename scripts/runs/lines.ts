// Measures the changed lines that a script's processes run, in all and case by case.

import { isProductFile } from "../languages/file-roles.ts";
import type { Measured, MeterRequest } from "../languages/language.ts";
import { indexBy } from "../languages/links.ts";
import { LANGUAGES } from "../languages/list.ts";
import type { RunContext } from "../languages/runner.ts";
import { changedLinesRun, mergeCoverage } from "../model/line-coverage.ts";
import type { Coverage } from "../model/outcome.ts";
import type { ReviewedFile } from "../model/review.ts";
import { withEnv } from "./context.ts";

export interface Measuring {
  context: RunContext;
  /** `labelOf` turns what a process knew of its case into the case's label. */
  read(labelOf: (key: string) => string): Promise<{ coverage?: Coverage; linesRun?: Record<string, string[]> }>;
}

const merged = (parts: Measured[]): Coverage | undefined => mergeCoverage(parts.map(({ coverage }) => coverage));

/** Every run gets the same variables, also one with nothing to `cover`, so that no case can tell them apart. */
export function measuring(
  plain: RunContext,
  files: ReviewedFile[],
  { cover = [], ...request }: Pick<MeterRequest, "folder" | "isBuilt" | "commands"> & { cover?: string[] },
): Measuring {
  const linesOf = (path: string): number[] =>
    (files.find((file) => file.path === path)?.spans ?? []).flatMap(({ diff: [from, length] }) =>
      Array.from({ length }, (_, at) => from + at),
    );
  const meters = LANGUAGES.flatMap(({ source, meter }) => {
    const own = (paths: string[]): string[] => paths.filter((path) => source.test(path) && isProductFile(path));
    const changed = own(files.map(({ path }) => path));
    return meter && changed.length > 0
      ? meter({ ...request, context: plain, changed, cover: own(cover), linesOf })
      : [];
  });
  return {
    context: withEnv(plain, Object.assign({}, ...meters.map(({ env }) => env))),
    async read(labelOf) {
      if (cover.length === 0) return {};
      const parts: Measured[] = (await Promise.all(meters.map((each) => each.read()))).flat();
      const cases = indexBy(parts, ({ label }) => (label === undefined ? [] : [label]));
      const linesRun: Record<string, string[]> = Object.create(null);
      for (const [key, own] of cases) {
        const label = labelOf(key);
        linesRun[label] = [...new Set([...(linesRun[label] ?? []), ...changedLinesRun(files, merged(own))])];
      }
      return { coverage: merged(parts), linesRun };
    },
  };
}
