// Stops a diff with a migration before both sides run it against one database of the user's.

import { join } from "node:path";
import type { Env } from "../../base/command.ts";
import { attempt, entriesOf } from "../../base/disk.ts";
import { cleanEnv } from "../../base/environment.ts";
import { readText } from "../../base/read.ts";
import { Stop } from "../../base/stop.ts";
import { listFiles } from "../../git/contents.ts";
import type { PrivateRepository } from "../../git/private-repository.ts";
import { foldersAbove, joined } from "../../languages/links.ts";
import { DATABASE_SETTINGS } from "../../languages/tool-names.ts";
import { isProse } from "../../model/file-kinds.ts";
import type { Note } from "../../model/note.ts";
import { wordNotes } from "../../render/notes.ts";

export interface SharedDatabase {
  migration: string;
  /** Where it is configured. Never a value, which may hold a password. */
  settings: { variable?: string; source: string }[];
}

export interface Run {
  root: string;
  /** Every path of the diff, also those outside `--path`. */
  changed: string[];
  tracked: string[];
  test: { command: string; cwd: string };
  /** From `--env`. */
  env: Env;
}

const MIGRATION =
  /(^|\/)(migrations?|db\/(migrate|changelog)|alembic\/versions)\/|(^|\/)(V[\d_.]+__|\d{3,}[_-])[^/]*\.sql$|\.(up|down)\.sql$/i;
const NOT_RUN = /(^|\/)(docs?|_*fixtures?_*|testdata)\//;
const SERVER = "postgres(?:ql)?|postgis|pg|mysql2?|mariadb|trilogy|mongodb|mssql|sqlserver|cockroachdb|oracle";
const ADDRESS = new RegExp(`\\b(?:${SERVER})(?:\\+\\w+)?://|\\bdbname=`, "i");
const DRIVER = new RegExp(
  `\\b(?:adapter|client|dialect|driver|engine|type)["']?\\s*[:=]\\s*["']?[\\w.]*\\b(?:${SERVER})\\b`,
  "i",
);
/** A relative path is a file in each tree. */
const FILE_OUTSIDE = /\bsqlite[\w+]*:\/{4}|jdbc:sqlite:\//;
const NAMES_DATABASE = /^(\w+_)?(PGDATABASE|(DB|DATABASE|POSTGRES|MYSQL|MARIADB|MONGO(DB)?)_(NAME|DB|DATABASE))$/;
const NAMES_SERVER = /^(\w+_)?(PG(HOST|SERVICE)|(DB|DATABASE|POSTGRES|MYSQL|MARIADB|MONGO(DB)?)_HOST)$/;
const ENV_FILE = /^\.env(\.(local|test|testing|dev|development))*$/;
const ASSIGNMENT = /(?:^|\s)(\w+) *= *["']?([^\s"']*)/g;
const MAX_BYTES = 200_000;

const isMigration = (path: string): boolean => MIGRATION.test(path) && !isProse(path) && !NOT_RUN.test(path);

/** Whether the sides share a database, with the note for that. Sharing needs the user's leave. */
export async function guardDatabase(
  privateRepo: PrivateRepository,
  commit: string,
  run: Omit<Run, "root" | "tracked">,
  isAllowed: boolean,
): Promise<{ isShared: boolean; notes: Note[] }> {
  const tracked = run.changed.some(isMigration) ? await listFiles(privateRepo, commit) : [];
  const shared = sharedDatabase({ ...run, root: privateRepo.repository.root, tracked });
  if (!shared) return { isShared: isAllowed, notes: [] };
  const names = shared.settings.map(({ variable, source }) => (variable ? `${variable} in ${source}` : source));
  const notes: Note[] = [{ code: "database-shared", migration: shared.migration, names }];
  if (!isAllowed) refuseSharing(shared, notes);
  return { isShared: true, notes };
}

export function sharedDatabase({ root, changed, tracked, test, env }: Run): SharedDatabase | undefined {
  const migration = changed.find(isMigration);
  if (!migration) return undefined;
  const read = (path: string): string =>
    (attempt(() => readText(join(root, path), MAX_BYTES)) ?? "").replace(/^\s*(#|\/\/).*/gm, "");
  const assigned = (text: string): Env =>
    Object.fromEntries([...text.matchAll(ASSIGNMENT)].map(([, name, value]) => [name, value]));
  const folders = new Set([...changed.filter(isMigration), joined(test.cwd, "any")].flatMap(foldersAbove));
  const onDisk = [...folders]
    .flatMap((folder) => [folder, joined(folder, "config")])
    .flatMap((folder) => entriesOf(join(root, folder)).map(({ name }) => joined(folder, name)));

  // Once --env names a database for each side, files and a bare host are taken to go by it.
  const isApart = Object.entries(env).some(
    ([name, value]) => value.includes("{side}") && isDatabase(name, value, true),
  );
  // The trees get the environment's paths into the repository as paths into themselves.
  const inherited = Object.entries(cleanEnv()).filter(([, value]) => !value.includes(`${root}/`));
  const layers: [source: string, variables: Env][] = [
    ["the test command", assigned(test.command)],
    ["--env", env],
    ["the environment", Object.fromEntries(inherited)],
    ...onDisk
      .filter((path) => ENV_FILE.test(path.replace(/.*\//, "")))
      .map((path): [string, Env] => [path, assigned(read(path))]),
  ];
  const variables = layers.flatMap(([source, own], at) =>
    Object.entries(own)
      .filter(([name]) => !layers.slice(0, Math.min(at, 3)).some(([, stronger]) => name in stronger))
      .filter(([name, value]) => !(source === "--env" && value.includes("{side}")) && isDatabase(name, value, !isApart))
      .map(([variable]) => ({ variable, source })),
  );
  const files = [...new Set(isApart ? [] : [...tracked, ...onDisk])]
    .filter((path) => DATABASE_SETTINGS.test(path) && !NOT_RUN.test(path))
    .filter((path) => [ADDRESS, DRIVER, FILE_OUTSIDE].some((pattern) => pattern.test(read(path))));
  const settings = [...variables, ...files.map((source) => ({ source }))];
  return settings.length > 0 ? { migration, settings } : undefined;
}

function isDatabase(name: string, value: string, countsHost: boolean): boolean {
  if (
    ADDRESS.test(value) ||
    FILE_OUTSIDE.test(value) ||
    (/DATABASE|(^|_)DB_/.test(name) && /^(file:)?\/.*\.(db|sqlite3?)$/.test(value))
  )
    return true;
  const isFile = /^:memory:$|^[^/].*\.(db|sqlite3?)$/.test(value);
  return value !== "" && !isFile && (NAMES_DATABASE.test(name) || (countsHost && NAMES_SERVER.test(name)));
}

function refuseSharing(shared: SharedDatabase, notes: Note[]): never {
  const all = [...new Set(shared.settings.flatMap(({ variable }) => variable ?? []))];
  const names = all.filter((name) => !NAMES_SERVER.test(name));
  const flags = (names.length > 0 ? names : ["NAME"]).map((name) => `--env ${name}=...{side}...`);
  throw new Stop("needsDecision", {
    code: "shared-database",
    message: `${wordNotes(notes).join()} The tests could migrate it for good.`,
    hint: "Nothing was run. Ask the user, then run start again: with a database for each side, where {side} becomes parent or diff (--setup can create them), or with --shared-services if that database is disposable.",
    choices: [flags.join(" "), "--shared-services"],
  });
}
