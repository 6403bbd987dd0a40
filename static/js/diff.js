// The page of changed files: forms under lines, and folded files.

import { keepingDrafts } from "./drafts.js";
import { morph } from "./morph.js";
import { load } from "./regions.js";

const main = /** @type {HTMLElement} */ (document.getElementById("main"));

const forms = () => [.../** @type {NodeListOf<HTMLFormElement>} */ (main.querySelectorAll("form.on-line"))];
/** @param {Element | null} within */
const linksIn = (within) => [.../** @type {NodeListOf<HTMLAnchorElement>} */ (within?.querySelectorAll("a.at") ?? [])];

/** Names the open forms in an address, so that the server draws them too. @param {string} address */
function withForms(address) {
  const url = new URL(address, location.href);
  url.searchParams.delete("line");
  for (const { id } of forms()) url.searchParams.append("line", id);
  return url.pathname + url.search;
}

/** Lets the forms, and with them their drafts, outlast a reload. */
const noteForms = () => history.replaceState(null, "", withForms(location.href));

/** Makes one line the only tab stop in its file. @param {HTMLAnchorElement | undefined} link */
function rove(link) {
  if (!link) return;
  for (const other of linksIn(link.closest(".file"))) {
    if (other !== link && other.tabIndex === 0) other.tabIndex = -1;
  }
  link.tabIndex = 0;
}

/** @param {HTMLAnchorElement} link */
function compose(link) {
  const key = link.hash.slice(1);
  for (const form of forms()) {
    if (form.id !== key && !form.text.value && !form.ariaBusy) form.remove();
  }
  if (!document.getElementById(key)) {
    const pattern = /** @type {HTMLTemplateElement} */ (document.getElementById("line-form"));
    const form = /** @type {HTMLFormElement} */ (document.importNode(pattern.content, true).firstElementChild);
    form.id = form.line.value = key;
    form.text.id = `${key}-text`;
    form.querySelector("[data-discard]")?.setAttribute("data-discard", form.text.id);
    let last = /** @type {Element} */ (link.parentElement);
    while (last.nextElementSibling?.matches(".thread")) last = last.nextElementSibling;
    last.after(form);
  }
  noteForms();
  rove(link);
  document.getElementById(`${key}-text`)?.focus({ preventScroll: true });
  document.getElementById(key)?.scrollIntoView({ block: "nearest" });
}

/** Takes a form away, unless it holds text, and gives the focus back to its line. @param {HTMLFormElement} form */
function close(form) {
  if (form.text.value) return;
  const link = linksIn(form.closest(".file")).find(({ hash }) => hash === `#${form.id}`);
  form.remove();
  noteForms();
  link?.focus({ preventScroll: true });
}

/** The latest request for each part of the page. An earlier one may be answered later. @type {WeakMap<Element, object>} */
const requests = new WeakMap();

/**
 * Draws a file, or the threads that have none, as the server now would.
 * @param {Element} part
 * @param {string} failure is what to say if that cannot be done
 */
async function redraw(part, failure) {
  const request = {};
  requests.set(part, request);
  part.setAttribute("aria-busy", "true");
  const source = withForms(part.getAttribute("data-source") ?? "");
  const page = await load(source).catch(() => null);
  if (requests.get(part) !== request) return;
  // A form that was opened or closed meanwhile must stay so.
  if (page && source !== withForms(source)) return redraw(part, failure);
  part.removeAttribute("aria-busy");
  const fresh = page?.getElementById(part.id);
  /** @type {Element} */ (document.getElementById("flash")).textContent = fresh ? "" : failure;
  if (!fresh) return;
  keepingDrafts(() => morph(part, fresh, true));
  rove(linksIn(part).find((link) => link === document.activeElement) ?? linksIn(part)[0]);
}

/** @param {Element} button */
async function unfold(button) {
  const file = /** @type {Element} */ (button.closest(".file"));
  if (file.ariaBusy) return;
  await redraw(file, "That file could not be loaded. Reload the page, and try again.");
  if (!button.isConnected) (linksIn(file)[0] ?? file.querySelector("summary"))?.focus({ preventScroll: true });
}

/** The link of the line that a click is for. A mouse on the code is selecting it. @param {PointerEvent} event */
function lineOf({ target, pointerType }) {
  const on = /** @type {Element} */ (target);
  const tapped = pointerType === "touch" || matchMedia("(pointer: coarse)").matches;
  return on.matches("a.at") || (tapped && getSelection()?.isCollapsed) ? linksIn(on.closest(".row"))[0] : undefined;
}

// These listen after app.js does, so drafts.js has emptied a form by the time it is closed.
addEventListener("click", (event) => {
  const { target } = event;
  if (!(target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = lineOf(/** @type {PointerEvent} */ (event));
  if (link || target.matches("[data-unfold]")) event.preventDefault();
  if (link) compose(link);
  if (target.matches("[data-unfold]")) void unfold(target);
  if (target.matches(".on-line [data-discard]")) close(/** @type {HTMLFormElement} */ (target.closest("form")));
});

addEventListener("sent", ({ target }) => {
  if (!(target instanceof HTMLFormElement)) return;
  const part = target.closest("[data-source]");
  if (target.matches(".on-line")) close(target);
  if (part) void redraw(part, "That was saved, but this page could not be updated. Reload it.");
});

addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.isComposing || !(target instanceof Element)) return;
  const form = /** @type {HTMLFormElement | null} */ (target.closest(".on-line"));
  if (event.key === "Escape" && form) close(form);
  if (!target.matches("a.at")) return;
  const links = linksIn(target.closest(".file"));
  const at = links.indexOf(/** @type {HTMLAnchorElement} */ (target));
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, PageUp: at - 20, PageDown: at + 20, Home: 0, End: Infinity }[
    event.key
  ];
  if (to === undefined) return;
  event.preventDefault();
  const next = links[Math.max(0, Math.min(to, links.length - 1))];
  rove(next);
  next?.focus();
});

for (const file of main.querySelectorAll(".file")) rove(linksIn(file)[0]);
