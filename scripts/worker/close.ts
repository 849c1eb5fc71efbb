// Ends a review for good: first its processes, then its files.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathsIn } from "../base/disk.ts";
import { remove } from "../base/files.ts";
import { removeFolder, retire } from "../store/folder.ts";
import { dropOwnPackages } from "../trees/own-packages.ts";
import { returnPackages } from "../trees/packages.ts";
import { endStrays, endWorker } from "./groups.ts";
import { lockHolder } from "./lock.ts";

/** Time for a worker in another process namespace to see that its lock is gone. */
const NOTICE_MS = 1500;

export async function closeReview(folder: string): Promise<void> {
  retire(folder);
  await endWorker(folder);
  await endStrays(folder);
  if (lockHolder(folder)) {
    remove(join(folder, "lock"));
    await sleep(NOTICE_MS);
  }
  const stores = pathsIn(join(folder, "stores"));
  for (const store of stores) returnPackages(store);
  for (const store of stores) dropOwnPackages(store);
  removeFolder(folder);
}
