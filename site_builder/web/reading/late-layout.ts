/** Lays out the text that head.ts made wait, once nothing else needs the processor. */
import type { Lab } from "../lab/lab.ts";
import { all } from "../ui/dom.ts";
import { sleep } from "../ui/pacing.ts";

const BLOCKS_AT_ONCE = 4;

/** Block by block. Taking the root's class away would restyle the whole text in one task. */
export async function layOutText(lab: Lab): Promise<void> {
  if (!document.documentElement.classList.contains("text-waits")) return;
  await lab.started;
  for (const [index, block] of all(".prose > *").entries()) {
    block.classList.add("laid-out");
    if (index % BLOCKS_AT_ONCE) continue;
    do await sleep(30); while (lab.frame.job || document.querySelector("dialog[open]"));
  }
}
