// The messages on the socket, as protocol.go and the event log define them.

/**
 * @typedef {{do: "send", text: string, way?: Way, fresh?: boolean}
 *   | {do: "warm", text: string}
 *   | {do: "stop"}
 *   | {do: "answer", call_id: string, allow: boolean, grant: boolean}
 *   | {do: "answer", call_id: string, text: string}
 *   | {do: "use_model", model: string}
 *   | {do: "cancel_switch"}} Command
 */

/** @typedef {{hello?: Hello, models?: Roster, chat?: News, receipt?: Receipt, errands?: Tiding[]}} Frame */
/** @typedef {{session: string, text: string, waiting: boolean}} Tiding */
/** @typedef {{session: string, workspace: string, sandbox: string, way: Way, problem?: string}} Hello */
/** @typedef {{id: number, problem?: string}} Receipt */

/**
 * @typedef {object} News
 * @property {Entry[]} events Those not sent before.
 * @property {boolean} running
 * @property {string} [pending] A prompt that has not reached the log.
 * @property {string} [problem] Why the last turn did not start or was not logged.
 * @property {string} [html] The reply in the making.
 * @property {string} [thinking]
 * @property {string[]} [asking] The calls that await approval.
 */

/**
 * @typedef {object} Entry An event of the log. Its type says which fields are set.
 * @property {string} type
 * @property {string} session
 * @property {number} seq
 * @property {string} time
 * @property {boolean} [copied]
 * @property {string} [answer]
 * @property {number} [speed]
 * @property {number} [context]
 * @property {number} [window]
 * @property {{prompt_tokens: number, output_tokens: number}} [usage]
 * @property {string} [text]
 * @property {string} [html] A reply's text, made safe by the server.
 * @property {string} [thinking]
 * @property {string} [model]
 * @property {string} [call_id]
 * @property {string} [tool]
 * @property {unknown} [args]
 * @property {string} [reason]
 * @property {Display} [preview]
 * @property {{text: string, state: "waiting" | "running" | "done" | "failed" | "skipped"}[]} [steps]
 * @property {{id: number, text: string}[]} [notes]
 * @property {boolean} [cached]
 * @property {TurnReceipt} [receipt]
 * @property {boolean} [grantable]
 * @property {{text: string, display?: Display, fault?: string, planted?: boolean, helpers?: {session: string}[]}} [output]
 * @property {"done" | "incomplete" | "failed" | "cancelled"} [status]
 * @property {string} [problem]
 */

/** @typedef {{mode: string, review: boolean, refine: boolean}} Way */
/** @typedef {{changed?: {how: string, path: string, folder?: boolean}[], ran?: string[], read?: string[], skipped?: string[]}} TurnReceipt */
/** @typedef {{text?: string, diff?: string, table?: string[][], images?: string[]}} Display */

/**
 * @typedef {object} Roster
 * @property {Choice[] | null} models
 * @property {Info} [current]
 * @property {Progress} [progress] Set while a switch is under way.
 * @property {string[]} [notes]
 * @property {string} [problem] Why the last switch failed.
 */

/** @typedef {{id: string, name: string, licence: string, bytes: number, installed: boolean, button: boolean, place?: string, score?: {passed: number, jobs: number, speed: number}}} Choice */
/** @typedef {{id: string, title: string, match?: string}} Session */
/** @typedef {{name: string, device: string, remote?: boolean, warning?: string}} Info */
/** @typedef {{model: string, stage: string, done?: number, total?: number}} Progress */

export {};
