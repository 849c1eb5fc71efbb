// What can be run on either side, to pass or to fail there.

export interface Check {
  name: string;
  /** The test file or the probe, from the tree's root. Empty for the whole test command. */
  path: string;
  /** What is laid at `path`. Absent for a test of the project, which each tree has its own version of. */
  code?: string;
  /** A test of the project that the parent lacks. Nothing of it can fail there. */
  isNew?: boolean;
  /** Test files and their data that are taken from the parent, whichever side runs. */
  fromParent?: string[];
  /** For a package, whose manifest is the `path`: the name that it must offer as it did on the parent. */
  api?: string;
  /** For a probe that timed its label: the time that a call must stay under, whatever it returns. */
  underMs?: number;
  /** For a probe: how to run it, and the one observation that must stay as it was on the parent. */
  probe?: {
    file: string;
    at?: string;
    run?: string;
    label: string;
    expected: string;
    /** The calls that are enough to show it, where the whole probe is slow. */
    only?: string[];
    offline?: boolean;
  };
}
