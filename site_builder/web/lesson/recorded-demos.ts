/** What site_builder/features/demo_recordings.py recorded. */
import type { Frame } from "../lab/frame.ts";
import type { Lab } from "../lab/lab.ts";
import { unpack } from "../python/assets.ts";

let recordings: Promise<Record<string, Partial<Frame>[][]>> | undefined;

/** For each beat, frames on the way to it. Nothing once Python is ready, or if there are none. */
export async function recordingOf(lab: Lab, id: string): Promise<Frame[][] | undefined> {
  if (lab.machine.isLive) return;
  recordings ??= unpack("demos").then((bytes) => JSON.parse(new TextDecoder().decode(bytes)));
  const demos = await Promise.race([recordings, lab.ready]);
  if (!demos || !Object.hasOwn(demos, id)) return;
  // Python's first run has this number too, so that its taking over is no new run.
  const { run } = lab.frame;
  let frame = {} as Frame;
  return demos[id].map((way) => way.map((changes) => frame = { ...frame, ...changes, run }));
}
