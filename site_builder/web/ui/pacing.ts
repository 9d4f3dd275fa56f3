/** Ways to keep a flood of events from becoming a flood of work. */

const SCREEN_FRAME_MS = 17;

/** While `task` is busy, keep only the latest request, and do that one next. */
export function latestOnly<T>(task: (value: T) => Promise<unknown>): (value: T) => void {
  let busy = false, next: [T] | null = null;
  return async (value) => {
    next = [value];
    if (busy) return;
    busy = true;
    while (next) {
      const [latest] = next;
      next = null;
      await task(latest).catch(() => {}); // The task reports its own errors.
    }
    busy = false;
  };
}

/** However often the result is called, `task` runs once in the next screen frame. */
export function oncePerScreenFrame(task: () => void): () => void {
  let scheduled = false;
  return () => {
    if (scheduled) return;
    scheduled = true;
    requestAnimationFrame(() => {
      scheduled = false;
      task();
    });
  };
}

/** The first screen frame after this long. A hidden tab gets none, so it rests. */
export async function nextScreenFrame(afterMs = 0): Promise<void> {
  if (afterMs > SCREEN_FRAME_MS) await sleep(afterMs - SCREEN_FRAME_MS / 2);
  const due = performance.now() + Math.min(afterMs, SCREEN_FRAME_MS) / 2;
  do await new Promise(requestAnimationFrame); while (performance.now() < due);
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
