// Keyboard shortcuts. They move the focus, and never press a button that decides.

import { show } from "./views.js";

const toggle = /** @type {HTMLInputElement | null} */ (document.getElementById("keys-on"));

/** @param {string} selector @returns {HTMLElement | null} */
const find = (selector) => document.querySelector(selector);

/** @param {HTMLElement | null | undefined} element */
function visit(element) {
  if (!element) return;
  show(element);
  for (let at = element; at.parentElement; at = at.parentElement) {
    if (at instanceof HTMLDetailsElement && at.firstElementChild !== element) at.open = true;
  }
  element.focus();
  element.scrollIntoView({ block: "nearest" });
}

/** @param {1 | -1} by */
function step(by) {
  const selector = find("#steps")?.offsetParent ? ".step > details > summary" : "#plan [data-step][tabindex]";
  const steps = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
  const at = steps.findIndex((s) => s.contains(document.activeElement));
  visit(steps.at(at < 0 ? Math.min(by, 0) : Math.max(at + by, 0)));
}

/** @type {Record<string, () => void>} */
const actions = {
  j: () => step(1),
  k: () => step(-1),
  o: () => {
    show(find(".outline"));
    if (find(".show-outline")?.offsetParent) find(".outline")?.showPopover();
    visit(find(".outline a"));
  },
  c: () => {
    show(find("#comment-here"));
    find("#comment-here")?.click();
  },
  d: () => visit(find("#decision")),
  m: () => visit(find("#message")),
  "?": () => find("#keys")?.togglePopover(),
};

export function watchKeys() {
  if (!toggle) return;
  try {
    toggle.checked = localStorage.getItem("shortcuts") !== "off";
    toggle.addEventListener("change", () => localStorage.setItem("shortcuts", toggle.checked ? "on" : "off"));
  } catch {
    // Without storage, the choice lasts as long as the page.
  }
  document.addEventListener("keydown", (event) => {
    if (!toggle.checked || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (find(":is(textarea, select, input:not([type=radio], [type=checkbox])):focus")) return;
    // A layout without Latin letters has the same shortcuts, on the same keys.
    const key = event.key > "\u02ff" ? event.code.slice(3).toLowerCase() : event.key;
    if (!actions[key] || find(key === "?" ? ".sheet:popover-open:not(#keys)" : ".sheet:popover-open")) return;
    event.preventDefault();
    actions[key]();
  });
}
