/** This course's store and drafts. A bundle is handed these, since an import would copy them. */
import { Drafts } from "./drafts.ts";
import { Store } from "./store.ts";

// Courses on one host share its storage. A folder and its index.html are the same page.
const PREFIX = `qlab:${location.pathname.replace(/index\.html$/, "")}:`;

export const store = new Store(() => localStorage, PREFIX);
export const drafts = new Drafts(store);

addEventListener("storage", ({ key }) => {
  if (key?.startsWith(PREFIX)) store.announce(key.slice(PREFIX.length));
});
addEventListener("beforeunload", (event) => {
  if (store.hasUnsavedWork) event.preventDefault();
});
