// Follows what is new, for a reader who has not scrolled away from it.

import { stored } from "./unsent.js";
import { sessionPath, turnTo } from "./views.js";

/** How near the end, in pixels, counts as being at the end. */
const NEAR = 32;

/** Whether the reader has just decided, and so wants to see what comes of it. */
let decided = false;

const stream = () => document.getElementById("stream");
const streams = () => [...document.querySelectorAll("#stream, .step > [open] [data-follow]")];

/** What the plan has come to: its current step, its ending, or the card of a revision in review. */
const frontier = () => document.querySelector(".step[aria-current], #ending, #decision [data-revision]");

/** @param {Element | null} step */
function inView(step) {
  if (!step?.matches(".step")) return false;
  const pane = document.getElementById("steps")?.getBoundingClientRect();
  const box = step.getBoundingClientRect();
  return Boolean(pane && box.bottom > pane.top && box.top < pane.bottom);
}

/** @param {Element | null} target */
function reveal(target) {
  if (!target?.matches(".step")) {
    document.getElementById(target?.id === "ending" ? "steps" : "plan")?.scrollTo(0, 0);
    return;
  }
  // Between two steps, what the last one did is the thing to judge.
  const waits = target.matches("[data-status=pending]");
  const subject = (waits && target.previousElementSibling) || target;
  // Of a step that is taller than the pane, the beginning, or the evidence at its end.
  target.scrollIntoView({ block: "nearest" });
  (subject.querySelector(".evidence") ?? subject.querySelector("summary"))?.scrollIntoView({ block: "nearest" });
}

/** Has the page turn to the plan's next step or revision, wherever the reader is. */
export function followPlan() {
  decided = true;
}

/** Keeps a stream at its end while a banner or a keyboard takes room from it. @param {Element} box */
function holdEnd(box) {
  let height = box.clientHeight;
  new ResizeObserver(() => {
    if (!height || box.scrollHeight - box.scrollTop - height <= NEAR) box.scrollTop = box.scrollHeight;
    height = box.clientHeight;
  }).observe(box);
}

/** Scrolls to the end of each stream, and to the current step, unless the address names a place. */
function showLatest() {
  for (const box of streams()) box.scrollTop = box.scrollHeight;
  const target = frontier();
  if (target?.matches(".step") && !document.querySelector("#steps :target")) reveal(target);
}

/** Keeps the reader's place in a revision's text while they look at another view, or at a file that it names. */
function keepPlace() {
  const plan = document.getElementById("plan");
  const key = () => `place ${sessionPath} ${plan?.firstElementChild?.id} ${plan?.querySelector(".text")?.id}`;
  if (plan && !plan.querySelector(":target")) plan.scrollTop = Number(stored((s) => s.getItem(key())));
  addEventListener("pagehide", () => plan?.offsetParent && stored((s) => s.setItem(key(), `${plan.scrollTop}`)));
}

export function watchScroll() {
  keepPlace();
  showLatest();
  holdEnd(/** @type {Element} */ (stream()));
  // A view that is hidden cannot be scrolled, so it catches up when it comes.
  document.addEventListener("viewed", () => document.getElementById("steps")?.offsetParent && showLatest());
}

/**
 * Makes a change. Each [data-follow] that was at its end stays there, and if the
 * current step was in view then so is the next.
 * @param {(atEnd: boolean) => void} change is told whether the conversation is at its end
 */
export function following(change) {
  const away = streams().filter((box) => box.scrollHeight - box.scrollTop - box.clientHeight > NEAR);
  const before = frontier();
  const watching = inView(before);
  const failed = () => frontier()?.matches("[data-status=failed]");
  const hadFailed = failed();
  change(!away.some((box) => box === stream()));
  for (const box of streams()) {
    if (!away.includes(box)) box.scrollTop = box.scrollHeight;
  }
  const after = frontier();
  if (after && (after !== before || (failed() && !hadFailed)) && (watching || decided)) {
    if (decided) turnTo(after.closest("#steps") ? "steps" : "plan");
    decided = false;
    reveal(after);
  }
}
