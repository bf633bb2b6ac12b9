// Word of the jobs that a schedule or a messenger started: those that wait for an answer, and those that have ended.

/** @import {Tiding} from "./protocol.js" */
import { address } from "./address.js";
import { find, link, make } from "./dom.js";
import { showHistory } from "./history.js";
import { words } from "./words/chat.js";

/**
 * @param {string} text Markdown, whose fences would be noise in a notice.
 * @returns {string}
 */
const oneLine = (text) => text.split("\n").filter((line) => line.trim() && !line.startsWith("```")).join(" · ").replaceAll(": · ", ": ");

/**
 * @param {Tiding[]} tidings
 * @returns {void}
 */
export function showErrands(tidings) {
  const notice = (/** @type {Tiding} */ { session, text, waiting }) =>
    make("div", `notice ${waiting ? "warning" : "note"}`, make("p", "", `${waiting ? words.errandWaits : words.errandEnded} ${oneLine(text)}`), link("", words.openErrand, address({ chat: session })));
  find("errands", HTMLElement).replaceChildren(...tidings.map(notice));
  if (tidings.length) showHistory();
}
