/** Run and Pause. Watch and Fast are paced from here; at Max the worker paces itself. */
import { byId, messageOf } from "../ui/dom.ts";
import type { Lab } from "./lab.ts";

export type Speed = "watch" | "fast" | "max";

const PACE = { watch: { steps: 1, ms: 400 }, fast: { steps: 4, ms: 16 } };

export class Player {
  /** Stands for the present spell of playing, so that an earlier one knows that it is over. */
  private spell: object | null = null;
  private readonly select = byId<HTMLSelectElement>("speed");

  constructor(private readonly lab: Lab) {
    this.select.addEventListener("change", () => this.isPlaying && this.play());
  }

  get isPlaying(): boolean {
    return this.spell !== null;
  }

  get speed(): Speed {
    return this.select.value as Speed;
  }

  play(): void {
    const spell = {};
    this.setSpell(spell);
    this.keepPlaying(() => this.spell === spell)
      .catch((error) => this.lab.tell(messageOf(error)))
      .finally(() => this.spell === spell && this.stop());
  }

  /** Stop, without counting as a press of Pause. */
  stop(): void {
    this.setSpell(null);
  }

  private setSpell(spell: object | null): void {
    this.spell = spell;
    byId("run").classList.toggle("primary", !spell);
    byId("pause").classList.toggle("primary", !!spell);
  }

  private async keepPlaying(isWanted: () => boolean): Promise<void> {
    const { lab, speed } = this;
    // Taking no steps is how this press waits for its turn.
    if (!await lab.act({ do: "run", until_episode: 0 })) return;
    const count = byId<HTMLInputElement>("stop-after").value.trim();
    const until_episode = count ? await lab.ask<number>({ do: "episode_after", count }) : null;
    const { run } = lab.frame;
    const goesOn = () => {
      const { frame } = lab;
      return isWanted() && frame.run === run && !frame.failure &&
        frame.episode < (until_episode ?? Infinity);
    };
    if (speed === "max") {
      if (goesOn()) await lab.send({ do: "run", until_episode });
      const { job } = await lab.until((frame) => !frame.job || !isWanted());
      // Whatever stopped the playing may have been refused, and then the worker is still running.
      if (job?.kind === "max" && !this.isPlaying) await lab.send({ do: "rest" });
      return;
    }
    while (goesOn()) {
      const due = performance.now() + PACE[speed].ms;
      await lab.send({ do: "step", count: PACE[speed].steps, until_episode });
      // A hidden tab gets no screen frames, so it rests, and has nothing to catch up on.
      do await new Promise(requestAnimationFrame); while (performance.now() < due - 4 && goesOn());
    }
  }
}
