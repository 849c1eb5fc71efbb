export const HOME: string;
export function findCached(path: string): string | undefined;
export function cacheFolders(): string[];
export function writableCache(suits?: (folder: string) => boolean): string | undefined;
export function findCompiled(): string | undefined;
export function sourceDigest(): string;
export function findDependencies(): string | undefined;
