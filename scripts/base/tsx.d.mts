export function tsxHome(): string;
export function findTsx(): string | undefined;
