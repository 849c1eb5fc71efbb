// Counts the tests that passed, from the summary lines that a runner prints.

const NOT_PASSED = /fail|error|skip|pending|incomplete|unexpected/i;

/**
 * Adds up the lines that match, or gives undefined when there is none. A line has the group `passed`, or else `total`
 * and `rest`, a list of counts such as "1 failure, 2 skipped". A line with neither counts as 0.
 */
export function passedIn(summary: RegExp): (output: string) => number | undefined {
  return (output) => {
    const counts = [...output.matchAll(summary)].map(({ groups }) => {
      const { passed, total = "0", rest = "" }: Partial<Record<string, string>> = groups ?? {};
      const others = rest.split(",").filter((part) => NOT_PASSED.test(part));
      return Math.max(0, Number(passed ?? total) - sum(others.map((part) => Number(/\d+/.exec(part)?.[0] ?? 0))));
    });
    return counts.length > 0 ? sum(counts) : undefined;
  };
}

export const sum = (counts: number[]): number => counts.reduce((total, each) => total + each, 0);

/** The last lines of TAP, which node:test's own reporter prints too. */
export const passedInTap: (output: string) => number | undefined = passedIn(/^[#ℹ] pass +(?<passed>\d+)$/gm);
