// Every write to disk goes through here, so that the authority sees it first.

import * as fs from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { type Allowed, checkWrite } from "./authority.ts";
import { errnoOf } from "./stop.ts";

type Content = string | Uint8Array;

export function makeFolder(path: string, mode?: number): void {
  makeDownTo(checkWrite(path), mode);
}

function makeDownTo(folder: Allowed, mode?: number): void {
  makeParent(folder);
  try {
    fs.mkdirSync(folder.real, { mode });
  } catch (error) {
    if (errnoOf(error) !== "EEXIST") throw error;
  }
}

/** A write below a place never makes the place itself, so a late one cannot bring back a review that was removed. */
function makeParent({ real, root }: Allowed): void {
  const parent = dirname(real);
  if (real === root) fs.mkdirSync(parent, { recursive: true });
  else if (parent === root) fs.accessSync(root);
  else if (!fs.existsSync(parent)) makeDownTo({ real: parent, root });
}

/** Writes in place, making the folders above. `exclusive` throws `EEXIST` rather than overwrite. */
export function writeFile(path: string, content: Content, options: { mode?: number; exclusive?: boolean } = {}): void {
  makeParent(checkWrite(path));
  fs.writeFileSync(path, content, { mode: options.mode, flag: options.exclusive ? "wx" : "w" });
}

/** Writes so that a reader, or a kill at any point, sees the old content or the new and never a part. */
export function replaceFile(path: string, content: Content): void {
  const draft = `${path}.${process.pid}.draft`;
  writeFile(draft, content);
  move(draft, path);
}

/** Opens a file to read and to append to. The caller closes it. */
export function openLog(path: string): number {
  makeParent(checkWrite(path));
  return fs.openSync(path, "a+");
}

/** Copies a file or a folder, by reflink where Linux can. Times are kept, links stay links, and nothing is hard-linked. */
export function copy(from: string, to: string, filter?: (source: string) => boolean): void {
  makeParent(checkWrite(to));
  fs.cpSync(from, to, {
    recursive: true,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    mode: fs.constants.COPYFILE_FICLONE,
    filter,
  });
}

/** Makes a link at `path`. On Windows a link to a folder is a junction, which needs no privilege. */
export function link(target: string, path: string): void {
  makeParent(checkWrite(path, "entry"));
  const junction =
    process.platform === "win32" &&
    fs.statSync(resolve(dirname(path), target), { throwIfNoEntry: false })?.isDirectory();
  fs.symlinkSync(target, path, junction ? "junction" : undefined);
}

export function move(from: string, to: string): void {
  checkWrite(from, "entry");
  checkWrite(to, "entry");
  fs.renameSync(from, to);
}

export function setModified(path: string, time: Date): void {
  checkWrite(path);
  fs.utimesSync(path, time, time);
}

/** Removes a file, a link or a folder, if it is there. Links and junctions are removed, never followed. */
export function remove(path: string): void {
  checkWrite(path, "entry");
  try {
    fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    unlockFolders(path);
    fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Tests and Go's module cache leave read-only folders, whose entries cannot be removed. */
function unlockFolders(path: string): void {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  fs.chmodSync(path, 0o700);
  for (const name of fs.readdirSync(path)) unlockFolders(resolve(path, name));
}

/** Makes the folders and links of a copy at once. The result copies the files, many at a time, and keeps their times. */
export function beginCopy(from: string, to: string, skip?: string): () => Promise<void> {
  makeParent(checkWrite(to));
  const files: [from: string, to: string, fs.Stats][] = [];
  const visit = (source: string, destination: string): void => {
    if (source === skip) return;
    const stats = fs.lstatSync(source);
    if (stats.isFile()) files.push([source, destination, stats]);
    else if (stats.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(source), destination);
    else if (stats.isDirectory()) {
      fs.mkdirSync(destination);
      for (const name of fs.readdirSync(source)) visit(`${source}${sep}${name}`, `${destination}${sep}${name}`);
    }
  };
  visit(from, to);
  const copyNext = async (): Promise<void> => {
    for (let next = files.pop(); next; next = files.pop()) {
      const [source, destination, { mtime }] = next;
      await fs.promises.copyFile(source, destination, fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL);
      fs.utimesSync(destination, mtime, mtime);
    }
  };
  return async () => void (await Promise.all(Array.from({ length: 8 }, copyNext)));
}

/** Gives one time to these entries below a folder. Links are not followed. */
export function setAllModified(folder: string, paths: string[], time: Date): void {
  checkWrite(folder);
  for (const path of paths) fs.lutimesSync(`${folder}${sep}${path}`, time, time);
}

export function setMode(path: string, mode: number): void {
  checkWrite(path);
  fs.chmodSync(path, mode);
}
