// Merges what the server renders into the open page.

import { markBarred } from "./barred.js";
import { showComments } from "./comments.js";
import { keepingDrafts } from "./drafts.js";
import { morph } from "./morph.js";
import { markReceipt } from "./receipt.js";
import { guardReview } from "./review.js";
import { following } from "./scroll.js";
import { localise } from "./time.js";
import { explainUnsent } from "./unsent.js";

/** How many characters of a step's output the page holds on to. */
const MAX_OUTPUT = 256 * 1024;

document.addEventListener("click", ({ target }) => {
  if (target instanceof Element) target.closest("summary")?.parentElement?.setAttribute("data-own-fold", "");
});

/** @param {Element} element */
const seqOf = (element) => Number(element.getAttribute("data-seq"));

/**
 * Fetches a page, or some regions of one.
 * @param {string} url
 * @returns {Promise<DocumentFragment>}
 */
export async function load(url) {
  const response = await fetch(url, { redirect: "manual", signal: AbortSignal.timeout(30_000) });
  if (response.type === "opaqueredirect" || [401, 404].includes(response.status)) throw new Denied();
  if (!response.ok) throw new Error(response.statusText);
  return parse(await response.text());
}

/** The reader is signed out, or may no longer see the page. */
export class Denied extends Error {}

/** @param {string} html */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  localise(template.content);
  return template.content;
}

/**
 * Replaces each [data-region] by id, and adds the children of each [data-into]
 * to the element that it names. Merging the same thing twice changes nothing.
 * @param {DocumentFragment} fresh
 * @param {boolean} [whole] says that fresh is the whole page
 */
export function merge(fresh, whole = false) {
  following(() => {
    keepingDrafts(() => {
      for (const region of fresh.querySelectorAll("[data-region]")) {
        const old = document.getElementById(region.getAttribute("id") ?? "");
        if (old && seqOf(old) <= seqOf(region)) morph(old, region, whole);
      }
    });
    for (const additions of fresh.querySelectorAll("[data-into]")) {
      const container = document.getElementById(additions.getAttribute("data-into") ?? "");
      if (container) add(container, [...additions.children]);
    }
    showComments();
    guardReview();
    markBarred();
    markReceipt();
    explainUnsent();
  });
}

/** @param {Element} container @param {Element[]} items */
function add(container, items) {
  for (const item of items) {
    const old = document.getElementById(item.id);
    if (!old) container.append(item);
    else if (seqOf(old) < seqOf(item)) morph(old, item, false);
  }
  if (container.matches(".output")) trim(container);
}

/** Drops the start of a long output, and links to it instead. @param {Element} output */
function trim(output) {
  let size = output.textContent?.length ?? 0;
  for (const first of [...output.children].slice(0, -1)) {
    if (size <= MAX_OUTPUT) return;
    size -= first.textContent?.length ?? 0;
    const link = document.createElement("a");
    link.href = `${location.pathname}/history?before=${seqOf(first) + 1}`;
    link.textContent = "Earlier output";
    output.parentElement?.querySelector(":scope > .earlier")?.replaceChildren(link);
    first.remove();
  }
}
