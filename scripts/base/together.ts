// Waits for several things at once.

/** Like `Promise.all`, but all have ended before it throws, so that none still writes to what the caller then removes. */
export async function allOrThrow<T extends readonly unknown[] | []>(
  promises: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
