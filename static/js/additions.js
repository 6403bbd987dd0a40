// Adds to a page what its session's log has gained, and drops the oldest, so that
// the page costs the same however long it has been open.

import { morph } from "./morph.js";
import { foldRuns } from "./runs.js";
import { sessionPath } from "./views.js";

/** How many characters of a step's output the page holds on to. */
const MAX_OUTPUT = 256 * 1024;
/** How many entries it does, and how many while its reader has scrolled back among them. */
const MAX_ENTRIES = 100;
const MAX_WHILE_READ = 2000;

/** @param {Element} element */
export const seqOf = (element) => Number(element.getAttribute("data-seq"));

/** @param {Element} container @param {Element[]} items @param {boolean} atEnd says that the reader follows the conversation */
export function add(container, items, atEnd) {
  for (const item of items) {
    const old = document.getElementById(item.id);
    if (old && seqOf(old) >= seqOf(item)) continue;
    // A piece of output is empty once a later one has written over it.
    if (!item.hasChildNodes()) old?.remove();
    else if (old) morph(old, item, false);
    else container.append(item);
  }
  if (container.matches(".output")) return trimOutput(container);
  if (container.id === "entries") trimEntries(container, atEnd ? MAX_ENTRIES : MAX_WHILE_READ);
  foldRuns(container, document.getElementById(items[0].id));
}

/** Puts each thread under its text in the plan, after those that are there. @param {Element} fresh */
export function addThread(fresh) {
  const thread = /** @type {Element} */ (fresh.firstElementChild);
  const plan = document.getElementById("plan");
  const old = plan?.querySelector(`#${CSS.escape(thread.id)}`);
  if (old) return seqOf(old) <= seqOf(thread) && morph(old, thread, false);
  // A newer drawing of the whole plan has had its say on which threads there are.
  if (!plan || seqOf(plan) > seqOf(thread)) return;
  let last = plan.querySelector(`.text [data-from="${fresh.getAttribute("data-under")}"]`);
  while (last?.nextElementSibling?.matches(".thread")) last = last.nextElementSibling;
  if (last) last.after(thread);
  else plan.querySelector("#loose")?.append(thread);
}

/** @param {Element | null | undefined} box @param {string} words @param {number} before */
function linkEarlier(box, words, before) {
  const link = document.createElement("a");
  link.href = `${sessionPath}/history?before=${before}`;
  link.textContent = words;
  box?.replaceChildren(link);
}

/** @param {Element} output */
function trimOutput(output) {
  let size = output.textContent?.length ?? 0;
  for (const first of [...output.children].slice(0, -1)) {
    if (size <= MAX_OUTPUT) return;
    size -= first.textContent?.length ?? 0;
    linkEarlier(output.parentElement?.querySelector(":scope > .earlier"), "Earlier output", seqOf(first) + 1);
    first.remove();
  }
}

/** Drops a fifth at a time, since doing so lays the whole list out again. @param {Element} list @param {number} most */
function trimEntries(list, most) {
  if (list.childElementCount <= most) return;
  // What the reader is using stays, with all that follows it.
  const used = (/** @type {Element} */ entry) =>
    entry.matches(":focus-within") || (!getSelection()?.isCollapsed && getSelection()?.containsNode(entry, true));
  for (const entry of [...list.children].slice(0, -0.8 * most)) {
    if (used(entry)) break;
    entry.remove();
  }
  const first = list.querySelector("[id]");
  linkEarlier(document.getElementById("earlier"), "Earlier activity", Number(first?.id.replace("entry-", "")));
  foldRuns(list);
}
