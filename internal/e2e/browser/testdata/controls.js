// Notes every control that a page ever holds, hidden or not and however briefly,
// but for those that are disabled or cannot change the session.
{
  const controls = `form, button, input, textarea, select, [contenteditable], [role=button],
    a[href*="/manage"], a[href$="/share"], a[href$="/delete"]`;
  const harmless = `form[action="/sign-out"], form[action="/sign-out"] *, #unsent *, [id^=show-], .show-outline, #keys *,
    .more, form:not(:has(button, input, textarea, select)), :disabled`;

  const inspect = (/** @type {Node} */ node) => {
    if (!(node instanceof Element)) return;
    for (const control of [node, ...node.querySelectorAll(controls)]) {
      if (control.matches(controls) && !control.matches(harmless))
        sessionStorage.setItem(`control ${control.outerHTML.slice(0, 200)}`, "");
    }
  };

  new MutationObserver((records) => {
    sessionStorage.setItem("mutations", `${Number(sessionStorage.getItem("mutations")) + records.length}`);
    for (const record of records) {
      for (const node of [record.target, ...record.addedNodes]) inspect(node);
    }
  }).observe(document, { subtree: true, childList: true, attributes: true });
}
