/** Two set-ups that take the same number of steps. A race is just its step, so it is never lost. */
import type { Card, LaneFrame, RacePosition } from "../protocol/compare.ts";

export type Entrant = Pick<Card, "link" | "code">;

export interface Track {
  /** Bring a lane to this step, or as far as one slice of time allows. */
  advance(lane: number, entrant: Entrant, step: number): Promise<LaneFrame>;
  /** Wait a moment. Gives the steps that it is worth at the chosen pace. */
  tick(): Promise<number>;
  /** The workers may go. */
  release(): void;
}

export class Race {
  readonly lanes: { link: string; frame: LaneFrame }[] = [];
  isPlaying = false;
  private heat: { entrants: Entrant[]; position: RacePosition } | null = null;
  private isCatchingUp = false;

  constructor(
    private readonly track: Track,
    private readonly moved: () => void,
    private readonly failed: (error: unknown) => void,
  ) {}

  /** Keep the lanes at `position`, which playing moves on. */
  follow(entrants: Entrant[], position: RacePosition): void {
    this.heat = { entrants, position };
    this.catchUp();
  }

  leave(): void {
    this.isPlaying = false;
    this.heat = null;
    this.track.release();
  }

  private async catchUp(): Promise<void> {
    if (this.isCatchingUp) return;
    this.isCatchingUp = true;
    let owed = 0;
    for (let heat; (heat = this.heat);) {
      const { entrants, position } = heat;
      const behind = [0, 1].filter((lane) => !this.isAt(lane, entrants[lane], position.step));
      if (behind.length) {
        // A slow learner needs several slices, and the other waits for it.
        await Promise.all(behind.map(async (lane) => {
          const frame = await this.track.advance(lane, entrants[lane], position.step);
          this.lanes[lane] = { link: entrants[lane].link, frame };
        })).catch((error) => {
          if (this.heat !== heat) return;
          this.leave();
          this.failed(error);
        });
        if (this.lanes.every(({ frame }) => frame.failure)) this.isPlaying = false;
        this.moved();
      } else if (this.isPlaying) {
        owed = owed % 1 + await this.track.tick();
        if (this.isPlaying) position.step += Math.floor(owed);
      } else break;
    }
    this.isCatchingUp = false;
  }

  private isAt(lane: number, { link }: Entrant, step: number): boolean {
    if (this.lanes[lane]?.link !== link) return false;
    const { total_steps, failure } = this.lanes[lane].frame;
    return failure ? total_steps <= step : total_steps === step;
  }
}
