// deno-fmt-ignore-file
// Written by `python -m site_builder.protocol`. Do not edit.
import type * as lab from "./lab.ts";
import type * as compare from "./compare.ts";
import type * as reader from "./reader.ts";
import type * as tasks from "./tasks.ts";

type Actions = lab.Actions;
type Commands = Actions & lab.Commands & compare.Commands & reader.Commands & tasks.Commands;

type Named<Table> = {
  [Name in keyof Table]: Table[Name] extends { takes: infer Takes } ? { do: Name } & Takes : never;
}[keyof Table];

/** Changes the lab, and is answered with the keys of the frame that changed. */
export type Action = Named<Actions>;
export type Command = Named<Commands>;
export type Answer<Asked extends Command> = Commands[Asked["do"]]["gives"];
