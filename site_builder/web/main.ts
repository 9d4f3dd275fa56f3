import { startCompare } from "./compare/index.ts";
import { startEditor } from "./editor/index.ts";
import { createLab, startLab } from "./lab/index.ts";
import { startLesson } from "./lesson/index.ts";
import { startReading } from "./reading/index.ts";
import { startTasks } from "./tasks/index.ts";

const lab = createLab();
startReading(lab);
startLesson(lab);
startCompare(lab);
startEditor(lab);
startTasks(lab);
startLab(lab);
