// What the user has added to Hearth, and whether the workspace's own commands may run.

import { api } from "../api.js";
import { form, table } from "../controls.js";
import { make } from "../dom.js";
import { sentence } from "../words/format.js";
import { terms } from "../words/views.js";

/** @returns {Promise<HTMLElement[]>} */
export async function extensionsPage() {
  const page = make("div", "extensions");
  const draw = async () => {
    /** @type {{items: {kind: string, name: string, about: string, from: string}[], problems: string[], workspace: {commands: string[], digest: string, trusted: boolean}}} */
    const { items, problems, workspace } = await api("GET", "extensions");
    const rows = items.map(({ kind, name, about, from }) => [terms.kinds[kind] ?? kind, make("div", "", make("code", "", name), make("p", "about", about)), from]);
    const decide = () => api("PUT", "trust", { digest: workspace.trusted ? "" : workspace.digest }).then(draw);
    const commands = workspace.commands.map((command) => make("code", "", command));
    page.replaceChildren(
      make("p", "about", terms.aboutExtensions),
      ...problems.map((problem) => make("p", "planted", sentence(problem))),
      commands.length ? form("stack trust", workspace.trusted ? terms.distrust : terms.trust, decide, make("p", "", terms.aboutTrust), ...commands) : "",
      table([terms.kind, terms.name, terms.folder], rows),
    );
  };
  await draw();
  return [page];
}
