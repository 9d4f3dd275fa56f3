// Part of the preview only: reloads after a rebuild, and shows a failed build over the last page.
(() => {
  const version = document.currentScript.dataset.version;
  document.currentScript.remove(); // A copy that is saved or downloaded has no server to ask.
  const banner = document.createElement("div");
  banner.id = "build-error";
  banner.setAttribute("role", "alert");
  banner.style.cssText = `position: fixed; inset: 0 0 auto; z-index: 2147483647; padding: 1rem;
    background: #7a2e00; color: white; font: 1rem/1.5 monospace; white-space: pre-wrap`;

  // Browsers restore the position by themselves, but not once the page has an #anchor to go to.
  const savedScroll = sessionStorage.getItem("preview-scroll");
  sessionStorage.removeItem("preview-scroll");
  if (savedScroll !== null) {
    addEventListener("load", () => scrollTo({ top: Number(savedScroll), behavior: "instant" }));
  }

  const savedLink = sessionStorage.getItem("preview-link");
  sessionStorage.removeItem("preview-link");
  if (savedLink !== null) history.replaceState(null, "", savedLink);

  // The lab's address spells out its world, and so would bring back the one from before the edit.
  function followEditedWorld(worlds) {
    if (!window.qlab || !/\bcheck=/.test(location.hash) || /\bcompare=/.test(location.hash)) return;
    const { settings: { world, algo, seed }, episode } = qlab.state();
    const before = JSON.parse(document.getElementById("page-data").textContent).worlds[world];
    if (!worlds[world] || JSON.stringify(worlds[world]) === JSON.stringify(before)) return;
    const link = { world, seed, episodes: episode, ...(algo === "custom" ? {} : { algo }) };
    sessionStorage.setItem("preview-link", `#${new URLSearchParams(link)}`);
  }

  async function poll() {
    const status = await fetch("/build-status").then((reply) => reply.json()).catch(() => (
      { version, error: "The preview has stopped. Run qlab serve again." }
    ));
    if (status.version !== version) {
      sessionStorage.setItem("preview-scroll", String(scrollY));
      followEditedWorld(status.worlds);
      location.reload();
      return;
    }
    if (status.error === null) banner.remove();
    else if (!banner.isConnected || banner.textContent !== status.error) {
      banner.textContent = status.error;
      document.body.append(banner);
    }
    setTimeout(poll, 300);
  }
  addEventListener("DOMContentLoaded", poll);
})();
