// The card of one tool call: its arguments, its approval and its result.

/** @import {Entry} from "./protocol.js" */
import { address } from "./address.js";
import { showDisplay } from "./display.js";
import { button, link, make } from "./dom.js";
import { words } from "./words/chat.js";
import { sentence } from "./words/format.js";

/** @typedef {keyof typeof words.step} State */

export class Step {
  /** @type {HTMLElement} */
  element;
  #state = make("span", "state");
  #body = make("div", "step-body");
  /** @type {HTMLElement | undefined} */
  #ask;

  /** @param {Entry} call */
  constructor(call) {
    const args = listArguments(call.args);
    const [, gist = ""] = args.find(([name]) => name === "path") ?? args[0] ?? [];
    const summary = make("summary", "", make("span", "tool", call.tool ?? ""), make("span", "gist", gist.slice(0, 200)), this.#state);
    const list = make("dl", "arguments", ...args.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]));
    this.element = make("div", "step", make("details", "", summary, list), this.#body);
    this.show("running");
  }

  /**
   * @param {State} state The card offers Allow and Deny only while "asking".
   * @returns {void}
   */
  show(state) {
    if (this.element.dataset.state === state) return;
    this.element.dataset.state = state;
    this.#state.textContent = words.step[state];
    if (this.#ask) this.#ask.hidden = state !== "asking";
  }

  /**
   * @param {Entry} ask
   * @param {(allow: boolean, grant: boolean) => void} answer
   * @returns {void}
   */
  ask(ask, answer) {
    const choices = [button("allow primary", words.allow, () => answer(true, false)), button("deny", words.deny, () => answer(false, false))];
    if (ask.grantable) choices.splice(1, 0, button("grant", words.grant, () => answer(true, true)));
    this.#ask = make(
      "div",
      "ask",
      make("p", "effect", ask.text ?? ""),
      make("p", "reason", sentence(ask.reason ?? "")),
      ...showDisplay(ask.preview ?? {}),
      make("div", "choices", ...choices),
    );
    this.#ask.hidden = true;
    this.#body.replaceChildren(this.#ask);
  }

  /**
   * @param {Entry} result
   * @returns {void}
   */
  finish(result) {
    const { text = "", display, fault, planted, helpers = [] } = result.output ?? {};
    this.show(!fault ? "ok" : fault === "denied" || fault === "cancelled" ? fault : "failed");
    // The text of a refusal tells the model what the user knows already.
    const refused = this.#ask && fault === "denied";
    this.#body.replaceChildren(...(refused ? [] : showDisplay(display ?? { text })));
    const traces = helpers.map(({ session }, i) => link("helper", words.helperTrace(i + 1), address({ view: "trace", helper: session })));
    if (traces.length) this.#body.append(make("div", "choices", ...traces));
    if (planted) this.#body.prepend(make("p", "planted", words.planted));
  }
}

/**
 * @param {unknown} args Any JSON: a model's arguments need not fit the tool.
 * @returns {[string, string][]} Names and values.
 */
function listArguments(args) {
  const named = typeof args === "object" && args !== null ? Object.entries(args) : args === undefined ? [] : [["", args]];
  return named.map(([name, value]) => [String(name), typeof value === "string" ? value : JSON.stringify(value)]);
}
