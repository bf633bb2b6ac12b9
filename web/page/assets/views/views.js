// Shows the view that the address names, in place of the chat.

import { address, addressed, go } from "../address.js";
import { latest } from "../api.js";
import { find, link, make } from "../dom.js";
import { shell } from "../words/shell.js";
import { terms } from "../words/views.js";
import { dashboardView } from "./dashboard.js";
import { extensionsPage } from "./extensions.js";
import { filesView } from "./files.js";
import { memoryPage } from "./memory.js";
import { modelsPage } from "./models.js";
import { requestsPage, rulesPage, settingsPage, toolsPage } from "./settings.js";
import { traceView } from "./trace.js";

const pages = { memory: memoryPage, tools: toolsPage, extensions: extensionsPage, rules: rulesPage, models: modelsPage, settings: settingsPage, requests: requestsPage };
const views = { chat: async () => [], files: filesView, manage: manageView, trace: traceView, dashboard: dashboardView };
const frame = find("view", HTMLElement);

/**
 * @template {string} Name
 * @param {Record<Name, unknown>} choices
 * @param {string} part Of the address.
 * @returns {Name} The one that it names, or else the first.
 */
function chosen(choices, part) {
  const names = /** @type {[Name, ...Name[]]} */ (Object.keys(choices));
  return names.find((name) => name === addressed(part)) ?? names[0];
}

/** @returns {Promise<HTMLElement[]>} */
async function manageView() {
  const current = chosen(pages, "page");
  const tabs = Object.entries(terms.pages).map(([page, label]) =>
    Object.assign(link(`to-${page}`, label, address({ view: "manage", page })), { ariaCurrent: String(page === current) }),
  );
  return [make("div", "tabs", ...tabs), ...(await pages[current]())];
}

export const showView = latest(
  async () => {
    const name = chosen(views, "view");
    for (const other of Object.keys(views)) find(`to-${other}`, HTMLElement).ariaCurrent = String(other === name);
    document.body.classList.toggle("chatting", name === "chat");
    if (frame.dataset.view !== name) frame.replaceChildren();
    [frame.hidden, frame.dataset.view] = [name === "chat", name];
    return [make("h2", "", shell[name]), ...(await views[name]())];
  },
  (content) => {
    const focused = frame.contains(document.activeElement);
    frame.replaceChildren(make("div", "content", ...content));
    if (focused) ([...frame.querySelectorAll("a")].find((tab) => tab.ariaCurrent === "true") ?? frame).focus();
  },
);

frame.tabIndex = 0;
for (const view of Object.keys(views)) {
  find(`to-${view}`, HTMLElement).addEventListener("click", (event) => {
    event.preventDefault(); // The link itself names no conversation.
    go({ view });
  });
}
