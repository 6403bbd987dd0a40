// Keeps a new revision from sliding in under the button that approves it.

import { sessionPath, show, turnTo } from "./views.js";

/** The id of the last review that the reader was shown. */
let shown = "";
/** Whether the next review is one that the reader asked for, or their first. */
let expected = true;

/** @returns {HTMLElement | null} */
const current = () => document.querySelector("#decision [data-revision]");
let noted = current()?.id;

/** Tells the server that a review which came live is on show, for the reader's next diff. */
function noteRead() {
  const review = current();
  if (document.hidden || review?.id !== shown || shown === noted || !document.getElementById("plan")?.offsetParent)
    return;
  noted = shown;
  navigator.sendBeacon(`${sessionPath}/read`, new URLSearchParams(/** @type {any} */ (review.dataset)));
}

/** Puts a notice in place of the buttons of a review that has replaced another. */
export function guardReview() {
  const review = current();
  if (!review || review.id === shown) return;
  if (expected) shown = review.id;
  else review.setAttribute("data-own-unseen", "");
  // The one that the page came with leaves the reader in the view that they asked for.
  if (expected && shown !== noted) turnTo("plan");
  expected = false;
  noteRead();
}

/**
 * Notes that the reader is acting on what they see, and so expects what follows.
 * @returns {() => void} undoes this, if the action fails
 */
export function expectRevision() {
  const before = { shown, expected };
  expected = !current()?.hasAttribute("data-own-unseen");
  return () => {
    ({ shown, expected } = before);
    guardReview();
  };
}

document.addEventListener("click", ({ target }) => {
  const review = current();
  if (!review || !(target instanceof Element) || !target.closest("[data-acknowledge]")) return;
  shown = review.id;
  review.removeAttribute("data-own-unseen");
  const plan = document.getElementById("plan");
  show(plan);
  noteRead();
  plan?.scrollTo(0, 0);
  plan?.focus();
});

document.addEventListener("visibilitychange", noteRead);
document.addEventListener("viewed", noteRead);
guardReview();
