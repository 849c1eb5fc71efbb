// Resolves imports to the project's classes. Those of a file's own package count where it names them.

import { posix } from "node:path";
import { indexBy, type Links } from "../links.ts";

const IMPORT = /^import\s+(static\s+)?(\w+(?:\.\w+)*)(\.[*_])?.*/gm;

const packageOf = (code: string): string => /^package\s+([\w.]+)/m.exec(code)?.[1] ?? "";
const classOf = (path: string): string => posix.parse(path).name;

export const links: Links = ({ texts }) => {
  const packages = indexBy(texts.keys(), (path) =>
    /\.(java|kt|scala)$/.test(path) ? [packageOf(texts.get(path) ?? "")] : [],
  );

  return (_, code) => {
    const words = new Set(code.match(/\b[A-Z]\w*/g));
    const namedIn = (name: string): string[] => (packages.get(name) ?? []).filter((file) => words.has(classOf(file)));
    const classAt = (parts: string[]): string[] =>
      parts.flatMap((part, at) =>
        (packages.get(parts.slice(0, at).join(".")) ?? []).filter((file) => classOf(file) === part),
      );
    return [
      { statement: "", files: namedIn(packageOf(code)), opens: true },
      ...[...code.matchAll(IMPORT)].map(([statement, , name = "", all]) => ({
        statement,
        files: [...classAt(name.split(".")), ...(all ? namedIn(name) : [])],
        opens: Boolean(all),
      })),
    ];
  };
};
