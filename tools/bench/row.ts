// One measured figure, and how time is taken.

export interface Row {
  measure: string;
  value: number;
  /** The most that it should be. */
  goal: number;
  detail: string;
}

export function timed<T>(action: () => T): [ms: number, value: T] {
  const began = performance.now();
  const value = action();
  return [performance.now() - began, value];
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
