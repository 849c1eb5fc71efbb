export const HOME: string;
export function findCached(path: string): string | undefined;
export function writableCache(): string | undefined;
export function findCompiled(): string | undefined;
export function sourceDigest(): string;
export function findDependencies(): string | undefined;
