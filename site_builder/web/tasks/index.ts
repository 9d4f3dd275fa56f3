/** Brings problems, quizzes, tasks and homework to life. */
import type { Lab } from "../lab/lab.ts";
import { all } from "../ui/dom.ts";
import { type Answer, CodeAnswer, FormAnswer, keep, onWorkChange, student } from "./answers.ts";
import { HandInCard } from "./hand-in.ts";
import { LabTask } from "./lab-task.ts";
import { startProblem, startQuiz } from "./practice.ts";

export function startTasks(lab: Lab): void {
  for (const card of all("[data-problem]")) startProblem(lab, card);
  for (const card of all(".quiz[data-key]")) startQuiz(lab, card);
  for (const card of all(".lab-task:not([data-homework])")) new LabTask(lab, card);
  if (document.querySelector("[data-homework]")) startHomework(lab);
}

function startHomework(lab: Lab): void {
  const answers = all("[data-homework]").map((card): Answer => {
    if (card.matches(".exercise")) return new CodeAnswer(card);
    return card.matches(".lab-task") ? new LabTask(lab, card) : new FormAnswer(lab, card);
  });
  const handIns = all(".hand-in").map((card) => {
    const own = answers.filter((answer) => answer.card.dataset.homework === card.dataset.name);
    return new HandInCard(lab, card, own);
  });
  const names = all<HTMLInputElement>("[data-student]");
  for (const field of names) field.addEventListener("input", () => keep("student", field.value));

  function refresh(): void {
    for (const field of names) if (field.value !== student()) field.value = student();
    for (const part of [...answers, ...handIns]) part.refresh();
  }
  onWorkChange(refresh);
  refresh();
}
