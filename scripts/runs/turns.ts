// Says when a run may start. Runs go side by side, except in one tree, or when one asks to be alone, as when a port or a
// database may be shared.

export interface Turn {
  /** Waits until no other run is going on, and keeps it so. */
  beAlone(): Promise<void>;
  end(): void;
}

interface Wish {
  tree: string;
  alone: boolean;
  /** It does not start while a step that somebody is waiting for goes first. */
  givesWay?: boolean;
}

function latch(): [opened: Promise<void>, open: () => void] {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return [opened, open];
}

export class Turns {
  private readonly running = new Set<Promise<void>>();
  private readonly lastIn = new Map<string, Promise<void>>();
  private lastAlone: Promise<void> = Promise.resolve();
  private ahead: ReturnType<typeof latch> | undefined;

  /** Turns are given in the order in which they were asked for. */
  async take({ tree, alone, givesWay }: Wish): Promise<Turn> {
    while (givesWay && this.ahead) await this.ahead[0];
    const [ended, release] = latch();
    const before = alone ? [...this.running] : [this.lastAlone, this.whenFree(tree)];
    this.running.add(ended);
    this.lastIn.set(tree, ended);
    if (alone) this.lastAlone = ended;
    await Promise.all(before);
    const turn: Turn = {
      end: () => {
        this.running.delete(ended);
        release();
      },
      beAlone: async () => {
        if (alone) return;
        turn.end();
        Object.assign(turn, await this.take({ tree, alone: true }));
      },
    };
    return turn;
  }

  async whenFree(tree: string): Promise<void> {
    await this.lastIn.get(tree);
  }

  /** Holds back the runs that give way, until `stepBack`. */
  goFirst(): void {
    this.ahead ??= latch();
  }

  stepBack(): void {
    this.ahead?.[1]();
    this.ahead = undefined;
  }
}
