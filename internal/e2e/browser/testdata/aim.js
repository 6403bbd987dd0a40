// Scrolls to the control with the given words, and returns the point to click.
// It returns null while that control is missing, locked or covered.
// biome-ignore lint/correctness/noUnusedVariables: the tests call it
function aim(/** @type {string} */ words) {
  const wordsOf = (/** @type {HTMLElement} */ el) =>
    // biome-ignore lint/performance/useDomNodeTextContent: only the words that a person can see count
    (el.getAttribute("aria-label") ?? el.innerText).replace(/\s+/g, " ").trim();
  const controls = [...document.querySelectorAll("button, a, summary, label, textarea")].filter((el) =>
    el.checkVisibility({ visibilityProperty: true }),
  );
  const exact = controls.filter((el) => wordsOf(el) === words);
  const found = exact.length > 0 ? exact : controls.filter((el) => wordsOf(el).startsWith(`${words} `));

  for (const control of found) {
    if (control.matches(":disabled")) continue;
    control.scrollIntoView({ block: "nearest", behavior: "instant" });
    const box = control.getBoundingClientRect();
    const point = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
    if (!control.contains(document.elementFromPoint(point.x, point.y))) continue;

    // A live update may move, replace or lock the control before the click is complete.
    // That counts as a miss, and the test aims again. A page without scripts runs
    // no listener, and has no live updates either.
    window.clickMissed = matchMedia("(scripting: enabled)").matches;
    removeEventListener("click", window.checkClick, { capture: true });
    window.checkClick = (/** @type {MouseEvent} */ event) => {
      window.clickMissed = !control.contains(event.target) || event.defaultPrevented;
      if (!window.clickMissed) return;
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener("click", window.checkClick, { capture: true, once: true });
    return point;
  }
  return null;
}
