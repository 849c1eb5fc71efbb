// Lets runs go side by side, except those that ask to be alone, as when a port or a database may be shared.

export interface Turn {
  /** Waits until no other run is going on, and keeps it so. */
  beAlone(): Promise<void>;
  end(): void;
}

export class Turns {
  private readonly running = new Set<Promise<void>>();
  private lastAlone: Promise<void> = Promise.resolve();

  /** Turns are given in the order in which they were asked for. */
  async take(alone: boolean): Promise<Turn> {
    let release = (): void => {};
    const ended = new Promise<void>((resolve) => {
      release = resolve;
    });
    const before = alone ? [...this.running] : [this.lastAlone];
    this.running.add(ended);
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
        Object.assign(turn, await this.take(true));
      },
    };
    return turn;
  }
}
