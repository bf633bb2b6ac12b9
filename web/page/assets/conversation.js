// Draws a session: its log, which only grows, and below it the turn in the making.

/** @import {Command, Entry, News} from "./protocol.js" */
/** @import {Redo} from "./actions.js" */
import { turnActions } from "./actions.js";
import { button, find, make, say } from "./dom.js";
import { Plan } from "./plan.js";
import { showReceipt } from "./receipt.js";
import { Reply } from "./reply.js";
import { Step } from "./step.js";
import { chosenWay } from "./way.js";
import { words } from "./words/chat.js";
import { sentence } from "./words/format.js";

const welcome = find("welcome", HTMLElement);
const context = find("context", HTMLElement);
const log = find("log", HTMLElement);
const live = find("live", HTMLElement);

export class Conversation {
  #command;
  /** @type {Map<string, Step>} The calls that have no result yet. */
  #open = new Map();
  /** That of the latest turn. */
  #plan = new Plan();
  #draft = new Reply();
  #tail = make("div", "tail");
  /** What the tail was last drawn from. */
  #tailKey = "";
  /** @type {Entry} That of the latest turn. */
  #prompt = { type: "prompt", session: "", seq: 0, time: "" };
  #redo;

  /**
   * Takes the place of the conversation on the page.
   * @param {(command: Command) => void} command
   * @param {Redo} redo
   */
  constructor(command, redo) {
    this.#redo = redo;
    context.hidden = true;
    this.#command = command;
    this.#draft.show({});
    log.replaceChildren();
    live.replaceChildren(this.#draft.element, this.#tail);
  }

  /**
   * @param {News} news
   * @returns {void}
   */
  show(news) {
    for (const entry of news.events) this.#add(entry);
    for (const [id, step] of this.#open) {
      step.show(!news.running ? "cancelled" : news.asking?.includes(id) ? "asking" : "running");
    }
    this.#plan.offer(news.asking ?? []);
    this.#draft.show(news);
    this.#showTail(news);
    welcome.hidden = log.hasChildNodes() || Boolean(news.pending);
  }

  /**
   * @param {Entry} entry One of a type that is not known here is passed over.
   * @returns {void}
   */
  #add(entry) {
    const id = entry.call_id ?? "";
    switch (entry.type) {
      case "prompt":
        this.#prompt = entry;
        this.#plan = new Plan();
        return log.append(bubble(entry.text ?? ""));
      case "reply":
        return this.#addReply(entry);
      case "tool_call": {
        const step = new Step(entry);
        this.#open.set(id, step);
        return log.append(step.element);
      }
      case "ask":
        return this.#open.get(id)?.ask(entry, (allow, grant) => this.#command({ do: "answer", call_id: id, allow, grant }));
      case "tool_result":
        this.#open.get(id)?.finish(entry);
        return void this.#open.delete(id);
      case "plan":
        this.#plan.show(entry, (text) => this.#command({ do: "answer", call_id: id, text }));
        this.#plan.offer([]);
        return log.append(this.#plan.element); // It moves down with the work.
      case "repair":
        return log.append(make("p", "repair", make("strong", "", words.healer), " ", entry.text ?? ""));
      case "correction": {
        const why = words.corrected[entry.reason ?? ""] ?? words.unusable;
        return log.append(make("details", "aside", make("summary", "", why), make("p", "", entry.text ?? "")));
      }
      case "recall":
      case "remembered":
        return log.append(memories(entry));
      case "offer":
      case "trim":
      case "notice":
        return log.append(make("p", "aside", entry.text ?? ""));
      case "result":
        return this.#addResult(entry);
    }
  }

  /**
   * @param {Entry} result
   * @returns {void}
   */
  #addResult(result) {
    const { model = "", text = "" } = this.#prompt;
    const line = outcome(result, result.cached ? words.cached : [model, result.speed && words.speed(result.speed)].filter(Boolean).join(" · "));
    if (result.cached) line.append(button("afresh", words.afresh, () => this.#command({ do: "send", text, way: chosenWay(), fresh: true })));
    if (result.receipt) log.append(showReceipt(result.receipt, this.#prompt));
    log.append(make("div", "ending", line, turnActions(this.#prompt, result.answer ?? "", this.#redo)));
    if (!result.context || !result.window) return;
    context.hidden = false;
    find("fullness", HTMLMeterElement).value = result.context / result.window;
    say(find("tokens", HTMLElement), words.context(result.context, result.window));
  }

  /**
   * The draft itself joins the log, so thinking that was unfolded stays so.
   * @param {Entry} entry
   * @returns {void}
   */
  #addReply(entry) {
    if (!entry.html && !entry.thinking) return;
    this.#draft.show(entry);
    this.#draft.finish();
    log.append(this.#draft.element);
    this.#draft = new Reply();
    live.prepend(this.#draft.element);
  }

  /**
   * @param {News} news
   * @returns {void}
   */
  #showTail({ running, pending = "", problem = "", asking }) {
    // Also below a draft, which stands still while the model writes a long call.
    const generating = running && this.#open.size === 0 && !asking;
    const key = JSON.stringify([running, pending, problem, generating]);
    if (key === this.#tailKey) return;
    this.#tailKey = key;
    this.#tail.replaceChildren();
    if (pending) this.#tail.append(bubble(pending));
    if (generating) this.#tail.append(make("p", "activity", pending ? words.waitingForModel : words.working));
    if (running || (!pending && !problem)) return;
    const line = status(problem ? "failed" : "cancelled", pending ? words.notSent : words.status.failed, problem);
    if (pending) line.append(button("again", words.sendAgain, () => this.#command({ do: "send", text: pending, way: chosenWay() })));
    this.#tail.append(line);
  }
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
function bubble(text) {
  const element = make("p", "prompt", text);
  element.dir = "auto";
  return element;
}

/**
 * @param {Entry} entry
 * @returns {HTMLElement}
 */
function memories({ type, notes = [] }) {
  const rows = notes.flatMap(({ id, text }, i) => {
    const label = type === "recall" ? (i ? "" : words.recalled) : i ? words.inPlaceOf : words.remembered;
    return [make("dt", "", label), make("dd", "", `${id}. ${text}`)];
  });
  return make("dl", "memories", ...rows);
}

/**
 * @param {Entry} result
 * @param {string} model
 * @returns {HTMLElement}
 */
function outcome({ status: kind = "failed", problem = "" }, model) {
  const line = status(kind, words.status[kind], kind === "cancelled" ? "" : problem);
  if (kind === "done") line.append(make("span", "", model && `· ${model}`));
  return line;
}

/**
 * @param {string} kind
 * @param {string} label
 * @param {string} problem
 * @returns {HTMLElement}
 */
function status(kind, label, problem) {
  const line = make("div", "status", make("strong", "", label));
  line.dataset.status = kind;
  if (problem) line.append(make("span", "why", sentence(problem)));
  return line;
}
