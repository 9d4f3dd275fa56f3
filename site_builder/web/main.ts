import { startCompare } from "./compare/index.ts";
import { startEditor } from "./editor/index.ts";
import { createLab, onceInView, startLab } from "./lab/index.ts";
import { startLesson } from "./lesson/index.ts";
import { startSaving } from "./page/saving.ts";
import { arrived } from "./python/assets.ts";
import { Python } from "./python/client.ts";
import { startReading } from "./reading/index.ts";
import { layOutText } from "./reading/late-layout.ts";
import { startTasks } from "./tasks/index.ts";

// A frame first waits to be seen. It can watch its lab only once a saved copy's has been replaced.
const python = window === parent ? Promise.resolve(new Python()) : null;

function start(): void {
  startSaving();
  const lab = createLab(python ?? onceInView().then(() => new Python()));
  startReading(lab);
  startLesson(lab);
  startCompare(lab);
  startEditor(lab);
  startTasks(lab);
  startLab(lab);
  layOutText(lab);
}

// A file is read to its end in moments. Python is then unpacked while the lab is set up, not after.
const startSoon = () => setTimeout(start);
if (location.protocol === "file:") arrived("engine").then(startSoon, startSoon);
else start();
