// Joins the parts of the page to the socket and to the address.

/** @import {Command, Entry, Frame} from "./protocol.js" */
import { address, addressed, go } from "./address.js";
import { api, trying } from "./api.js";
import { takeFiles } from "./attach.js";
import { Composer } from "./composer.js";
import { Conversation } from "./conversation.js";
import { find, say } from "./dom.js";
import { showErrands } from "./errands.js";
import { showHistory } from "./history.js";
import { Models } from "./models.js";
import { notify } from "./notices.js";
import { undo } from "./receipt.js";
import { keepingUp, scrollToEnd } from "./scroll.js";
import { showPanel } from "./shell.js";
import { Socket } from "./socket.js";
import { pickWorkspace } from "./views/folders.js";
import { showRoster } from "./views/models.js";
import { showView } from "./views/views.js";
import { offerDictation } from "./voice.js";
import { chosenWay, showWay } from "./way.js";
import { words } from "./words/chat.js";

/** @type {Socket | undefined} */
let socket;
/** @type {Conversation | undefined} */
let conversation;
/** @type {string | undefined} The session that is shown. */
let session;

/** @type {Map<string, (argument: string) => unknown>} The slash commands that the page itself obeys. */
const commands = new Map()
  .set("/new", newChat)
  .set("/undo", () => undo({}))
  .set("/plan", (/** @type {string} */ text) => work("mode-plan", text))
  .set("/react", (/** @type {string} */ text) => work("mode-react", text))
  .set("/model", (/** @type {string} */ model) => (model ? switchModel({ do: "use_model", model }) : go({ view: "manage", page: "models" })));

const composer = new Composer(
  async (text) => {
    const [name = ""] = text.trim().split(/\s/);
    const own = commands.get(name);
    return (own ? await own(text.trim().slice(name.length).trim()) : await send(text)) !== false;
  },
  () => command({ do: "stop" }),
  (text) => socket?.send({ do: "warm", text }),
);

const models = new Models(switchModel);

/**
 * @param {Command} order
 * @returns {void}
 */
function switchModel(order) {
  notify("switch", "problem", "");
  socket?.send(order).then((problem) => {
    // A switch runs on without the socket, and the roster tells how it ended.
    if (problem && problem !== words.dropped) notify("switch", "problem", problem);
  });
}

/**
 * @param {string} level The id of its button.
 * @param {string} text Sent, unless it is empty.
 * @returns {Promise<boolean>}
 */
async function work(level, text) {
  find(level, HTMLElement).click();
  return !text || send(text);
}

/**
 * @param {string} text
 * @param {boolean} [fresh]
 * @returns {Promise<boolean>} Whether it was taken.
 */
function send(text, fresh) {
  scrollToEnd();
  return command({ do: "send", text, way: chosenWay(), fresh });
}

/**
 * Sends a command, and shows why if it was not carried out.
 * @param {Command} order
 * @returns {Promise<boolean>} Whether it was.
 */
async function command(order) {
  notify("command", "problem", "");
  const problem = (await socket?.send(order)) ?? words.dropped;
  notify("command", "problem", problem);
  return !problem;
}

/**
 * @param {Entry} prompt
 * @param {string} text
 * @returns {Promise<void>}
 */
async function redo(prompt, text) {
  const { id } = await api("POST", `conversations/${encodeURIComponent(prompt.session)}/branch`, { before: prompt.seq });
  history.pushState(null, "", address({ chat: id }));
  follow();
  if (!(await send(text, true))) composer.fill(text);
}

/**
 * @param {Frame} frame
 * @returns {void}
 */
function receive({ hello, models: roster, chat, errands }) {
  if (errands) showErrands(errands.filter((errand) => errand.session !== session));
  if (hello) {
    const parts = new URLSearchParams(location.hash.slice(1));
    parts.set("chat", (session = hello.session));
    history.replaceState(null, "", `/#${parts}`);
    for (const id of ["workspace", "first-workspace"]) say(find(id, HTMLElement), hello.workspace);
    say(find("sandbox", HTMLElement), words.sandbox(hello.sandbox));
    showWay(hello.way);
    notify("history", "problem", hello.problem ?? "");
    showHistory();
  }
  if (roster) {
    models.show(roster);
    showRoster(roster, (model) => switchModel({ do: "use_model", model }));
  }
  if (chat) {
    keepingUp(() => conversation?.show(chat));
    composer.show(chat.running);
    if (chat.events.some(({ type }) => type === "prompt")) showHistory();
  }
}

/** @returns {void} */
function openChat() {
  socket?.close();
  session = addressed("chat");
  const obey = async (/** @type {Command} */ order) => {
    await command(order);
    composer.focus(); // The button that was pressed is about to go.
  };
  conversation = new Conversation(obey, redo);
  scrollToEnd();
  socket = new Socket(session, receive, (trouble) => notify("connection", "warning", trouble));
}

/**
 * Shows what the address names.
 * @returns {void}
 */
function follow() {
  if (addressed("chat") !== session) openChat();
  notify("api", "problem", "");
  showPanel(false);
  showView();
}

/** @returns {void} */
function newChat() {
  history.pushState(null, "", "/");
  follow();
  composer.focus();
}

find("new-chat", HTMLElement).addEventListener("click", newChat);
find("see-models", HTMLElement).addEventListener("click", () => go({ view: "manage", page: "models" }));
for (const id of ["workspace", "pick-workspace"]) find(id, HTMLElement).addEventListener("click", () => pickWorkspace(() => (openChat(), showView())));
for (const example of find("examples", HTMLElement).children) {
  example.addEventListener("click", () => composer.fill(example.textContent ?? ""));
}
takeFiles(
  () => (addressed("view") === "files" ? addressed("path") : ""),
  (path) => (addressed("view") === "files" ? showView() : composer.append(/\s/.test(path) ? `"${path}"` : path)),
);
offerDictation((text) => composer.append(text));
addEventListener("popstate", follow);

// The token has earned its cookie, and should not linger where it can be seen or copied.
history.replaceState(null, "", `/${location.hash}`);
follow();
trying(async () => say(find("machine", HTMLElement), (await api("GET", "settings")).machine))();
