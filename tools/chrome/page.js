// Describes the page, and keeps its controls in the order in which they are numbered.
(() => {
  const all = document.querySelectorAll("a[href], button, input, select, textarea, summary, [role=button], [role=link], [onclick], [contenteditable=true]");
  const controls = [...all].filter((e) => e.checkVisibility() && !e.disabled).slice(0, 300);
  window.hearthControls = controls;
  const words = (e) => e.ariaLabel || e.labels?.[0]?.innerText || e.placeholder || e.innerText || e.title || (e.type === "submit" && e.value) || e.name || "";
  const kind = (e) => (e.href ? "link" : e.matches("input:not([type=submit], [type=button]), textarea, select, [contenteditable]") ? (["checkbox", "radio"].includes(e.type) ? e.type : "field") : "button");
  const state = (e) => (e.checked ? " (on)" : kind(e) === "field" && e.value && e.type !== "password" ? ` = ${e.value.slice(0, 60)}` : "");
  return {
    address: location.href,
    title: document.title.slice(0, 200),
    text: (document.body?.innerText ?? "").slice(0, 1 << 20),
    controls: controls.map((e) => ({ kind: kind(e), words: words(e).trim().replace(/\s+/g, " ").slice(0, 60), state: state(e) })),
  };
})();
