/** Runs between the text and the main script. Makes Save and "Download this page" work. */
import { all } from "../ui/dom.ts";
import { download } from "../ui/files.ts";
import { noteOrRestoreText } from "./own-copy.ts";

const wholeFile = noteOrRestoreText(document.currentScript!.parentElement!);
const name = `${document.title}.html`;
// A sandboxed frame may not download, and the page is too long to offer as text.
const isSandboxed = globalThis.origin === "null" && parent !== window;

addEventListener("DOMContentLoaded", () => {
  // A download that was cut short can end this way too.
  const isWhole = document.getElementById("end-of-file") !== null;
  for (const button of all<HTMLButtonElement>("[data-download-page]")) {
    button.disabled = !isWhole;
    button.onclick = () => download(name, new Blob([wholeFile()], { type: "text/html" }));
  }
});
for (const button of all<HTMLButtonElement>("[data-download-page]")) {
  button.hidden = isSandboxed;
  button.disabled = true;
}
