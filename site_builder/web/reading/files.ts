/** Images and attachments, whose bytes come late in the file so that they hold nothing up. */
import { all, byId, whenFileIsRead } from "../ui/dom.ts";

export function startFiles(): void {
  // Styles show the images already. With its own address, one can also be copied and saved.
  whenFileIsRead(() => {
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
    whenFileIsRead(() => {
      link.removeAttribute("aria-busy");
      byId(link.getAttribute("href")!.slice(1)).click();
    });
  }, { capture: true });
}
