// Folds each run of tool calls into one line. Entries come one at a time, and only the page
// has them all, so the line is made here. Without scripts each call keeps its own.

/** The fewest calls that make a run. */
const FEWEST = 2;

/** @param {number} n @param {string} thing */
const amount = (n, thing) => `${n} ${thing}${n === 1 ? "" : "s"}`;

/** @param {Element[]} run */
function summary(run) {
  /** @param {string} kind */
  const count = (kind) => run.filter((call) => call.firstElementChild?.matches(kind)).length;
  const [edits, commands, failed] = ["[data-did=edit]", "[data-did=command]", "[data-failed]"].map(count);
  const parts = [edits && amount(edits, "edit"), commands && amount(commands, "command"), failed && `${failed} failed`];
  return { words: [amount(run.length, "tool call"), ...parts].filter(Boolean).join(" · "), failed };
}

/** @param {Element[]} run */
function fold(run) {
  const [first] = run;
  // A call that someone has opened must not vanish under them when the next one makes it a run.
  if (run.some((call) => call.firstElementChild?.matches("[open]") && !call.hasAttribute("data-own-folded")))
    first.setAttribute("data-own-unfolded", "");
  const open = first.hasAttribute("data-own-unfolded");
  if (!first.previousElementSibling?.matches(".run"))
    first.insertAdjacentHTML("beforebegin", `<li class="entry run"><button type="button"></button></li>`);
  const button = /** @type {HTMLElement} */ (first.previousElementSibling?.firstElementChild);
  const { words, failed } = summary(run);
  if (button.textContent !== words) button.textContent = words;
  if (button.ariaExpanded !== `${open}`) button.ariaExpanded = `${open}`;
  button.classList.toggle("bad", failed > 0);
  for (const call of run) {
    // What the agent is doing now stays in view.
    const working = !call.nextElementSibling && !call.firstElementChild?.matches("[data-done]");
    call.toggleAttribute("data-own-folded", !open && !working);
  }
}

/** Folds the runs of a list, from that of one entry on. @param {Element} list */
export function foldRuns(list, from = list.firstElementChild) {
  let at = from;
  while (at?.previousElementSibling?.matches(".tool")) at = at.previousElementSibling;
  for (; at; at = at?.nextElementSibling ?? null) {
    const run = [];
    for (; at?.matches(".tool"); at = at.nextElementSibling) run.push(at);
    if (run.length >= FEWEST) fold(run);
    else run[0]?.removeAttribute("data-own-folded");
  }
}

/** @param {ParentNode} root */
export function foldAllRuns(root) {
  for (const list of root.querySelectorAll(".entries")) foldRuns(list);
}

document.addEventListener("click", ({ target }) => {
  const first = target instanceof Element && target.closest(".run")?.nextElementSibling;
  if (!first) return;
  if (!first.toggleAttribute("data-own-unfolded"))
    for (let call = /** @type {Element | null} */ (first); call?.matches(".tool"); call = call.nextElementSibling)
      call.firstElementChild?.removeAttribute("open");
  foldRuns(/** @type {Element} */ (first.parentElement), first);
});
