/** Images and attachments, whose bytes come late in the file so that they hold nothing up. */
import { all, byId } from "../ui/dom.ts";

export function startFiles(): void {
  // Styles show the images already. With its own address, one can also be copied and saved.
  whenArrived(() => {
    for (const image of all<HTMLImageElement>("img[data-image]")) {
      const rule = document.getElementById(`image-${image.dataset.image}`)?.textContent;
      if (rule) image.src = rule.slice(rule.indexOf("data:image"), rule.lastIndexOf(")"));
      delete image.dataset.image;
    }
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest('a[href^="#attachment-"]');
    if (!link) return;
    event.preventDefault();
    event.stopPropagation();
    if (link.hasAttribute("aria-busy")) return;
    link.setAttribute("aria-busy", "true");
    whenArrived(() => {
      link.removeAttribute("aria-busy");
      byId(link.getAttribute("href")!.slice(1)).click();
    });
  }, { capture: true });
}

function whenArrived(action: () => void): void {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", action);
  else action();
}
