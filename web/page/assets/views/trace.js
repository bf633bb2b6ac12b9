// The trace lab: chooses, imports and exports the runs that are shown.

/** @import {Entry, Session} from "../protocol.js" */
import { addressed } from "../address.js";
import { api, trying } from "../api.js";
import { field, input, select } from "../controls.js";
import { button, link, make } from "../dom.js";
import { words } from "../words/chat.js";
import { terms } from "../words/views.js";
import { showRun } from "./run.js";

/** @returns {Promise<HTMLElement[]>} */
export async function traceView() {
  /** @type {Session[]} */
  const sessions = await api("GET", "conversations");
  const helper = addressed("helper");
  if (helper) sessions.unshift({ id: helper, title: helper });
  const first = (sessions.find(({ id }) => id === (helper || addressed("chat"))) ?? sessions[0])?.id ?? "";
  const benches = make("div", "benches", await bench(sessions, first, Number(addressed("run"))));
  const compare = input("compare", { type: "checkbox" });
  const toggle = async () => {
    const second = compare.checked ? [await bench(sessions, first, 0)] : [];
    benches.replaceChildren(...[...benches.children].slice(0, 1), ...second);
  };
  compare.addEventListener("change", trying(toggle));
  return [field(terms.compare, compare), benches];
}

/**
 * @param {Session[]} sessions
 * @param {string} session
 * @param {number} seq That of the run's prompt; any other number means the last run.
 * @returns {Promise<HTMLElement>}
 */
async function bench(sessions, session, seq) {
  const [runs, stage, picker] = [make("div", "runs"), make("div", ""), input("trace", { type: "file", hidden: true })];
  /** @type {Entry[]} */
  let shown = [];
  /** @type {(events: Entry[]) => void} */
  const offer = (events) => {
    const all = split(events);
    /** @type {(index: string) => void} */
    const show = (index) => stage.replaceChildren(showRun((shown = all[Number(index)] ?? [])));
    const index = String(Math.max(all.findLastIndex((run, i) => run[0]?.seq === seq || (i === all.length - 1 && !all.some(([e]) => e?.seq === seq))), 0));
    runs.replaceChildren(field(terms.run, select("run", all.map((run, i) => [String(i), `${i + 1}. ${run[0]?.text?.slice(0, 80)}`]), index, show)));
    show(index);
  };
  /** @type {(id: string) => Promise<void>} */
  const open = async (id) => offer(id ? await api("GET", `conversations/${encodeURIComponent(id)}`) : []);
  const importRun = async () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (file && file.size > 64 << 20) throw new Error(words.tooLarge(file.name));
    if (file) offer(parse(await file.text()));
  };
  const exportRun = () => {
    const url = URL.createObjectURL(new Blob(shown.map((e) => `${JSON.stringify(e)}\n`)));
    Object.assign(link("", "", url), { download: "hearth-run.jsonl" }).click();
    setTimeout(() => URL.revokeObjectURL(url), 60_000);
  };
  picker.addEventListener("change", trying(importRun));
  await open(session);
  const choice = field(terms.conversation, select("conversation", sessions.map(({ id, title }) => [id, title.slice(0, 80)]), session, open));
  const tools = [button("import", terms.importRun, () => picker.click()), button("export", terms.exportRun, exportRun), picker];
  return make("section", "bench", make("div", "row", choice, runs, ...tools), stage);
}

/**
 * @param {Entry[]} events
 * @returns {Entry[][]} Each turn's.
 */
function split(events) {
  /** @type {Entry[][]} */
  const runs = [];
  for (const event of events) {
    if (event.type === "prompt") runs.push([]);
    if (event.type !== "delta") runs.at(-1)?.push(event);
  }
  return runs;
}

/**
 * @param {string} text An export, or the output of `hearth run --json`.
 * @returns {Entry[]}
 */
function parse(text) {
  return text.split("\n").flatMap((line, i) => {
    if (!line.trim()) return [];
    try {
      const event = JSON.parse(line);
      if (typeof event.type === "string") return [event];
    } catch {
      // Told below.
    }
    throw new Error(terms.badTrace(i + 1));
  });
}
