import type { Action } from "../../protocol/index.ts";
import type { Lab } from "../lab.ts";

/** Do what a control asks. Resolves to whether it worked; if not, the reason shows beside it. */
export function attemptFrom(lab: Lab, control: HTMLElement, action: Action): Promise<boolean> {
  return lab.attempt(action).catch((error) => {
    lab.messages.refuse(error, control);
    return false;
  });
}
