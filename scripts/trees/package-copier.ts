// Copies installed packages into a tree, as clones where the disk can, for as long as there is room.

import { statfsSync } from "node:fs";
import { join, relative } from "node:path";
import { realPath } from "../base/authority.ts";
import { beginCopy } from "../base/files.ts";
import type { PackageCopier } from "../languages/lending.ts";
import type { Moves } from "../languages/relocation.ts";

const MAX_FILES = 150_000;
const MAX_BYTES = 3 * 1024 ** 3;

/** The bytes that one tree may take. Up to five trees share the disk with the user. */
export function roomForPackages(folder: string): number {
  const { bavail, bsize, blocks } = statfsSync(folder);
  return Math.min(MAX_BYTES, blocks > 0 ? (bavail * bsize) / 8 : MAX_BYTES);
}

export class Copier implements PackageCopier {
  readonly borrowed: string[] = [];
  readonly copies: Moves = [];
  /** What there was no room for. */
  readonly refused: string[] = [];
  private readonly pending: (() => Promise<void>)[] = [];
  private files = MAX_FILES;
  private bytes: number;

  constructor(room: number) {
    this.bytes = room;
  }

  borrow(folder: string): void {
    this.borrowed.push(realPath(folder));
  }

  copy(from: string, to: string, { skip, must }: { skip?: string; must?: boolean } = {}): boolean {
    if (!must && (this.files <= 0 || this.bytes <= 0)) {
      this.refused.push(from);
      return false;
    }
    const { files, bytes, finish } = beginCopy(from, to, skip);
    this.files -= files;
    this.bytes -= bytes;
    this.pending.push(finish);
    this.copies.push([to, from]);
    if (skip) this.copies.push([join(to, relative(from, skip)), ""]);
    return true;
  }

  async finish(): Promise<void> {
    for (const finish of this.pending) await finish();
  }
}
