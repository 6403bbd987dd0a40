// Makes an element look like a newer rendering of it while keeping its nodes,
// and with them focus, caret, selection, scroll and whatever was typed.

/**
 * @param {Element} old
 * @param {Element} fresh is used up
 * @param {boolean} whole also replaces the content of data-keep elements, which
 *   live updates only add to
 */
export function morph(old, fresh, whole) {
  // The server draws a form's error box empty. What forms.js has written there stays until a form is sent again.
  if (old.isEqualNode(fresh) || old.hasAttribute("data-errors")) return;
  copyAttributes(old, fresh);
  if (whole || !old.hasAttribute("data-keep")) copyChildren(old, fresh, whole);
}

/** @param {Element} old @param {Element} fresh */
function copyAttributes(old, fresh) {
  // A fold or a switch moves only when the server changes its mind, and a fold
  // that the reader has touched stays as they left it.
  const refold =
    old.getAttribute("data-open") !== fresh.getAttribute("data-open") && !old.hasAttribute("data-own-fold");
  const flip = old.hasAttribute("checked") !== fresh.hasAttribute("checked");
  /** @param {string} name */
  const own = (name) =>
    name.startsWith("data-own-") || name === "aria-busy" || name === "aria-disabled" || (name === "open" && !refold);

  for (const { name } of [...old.attributes]) {
    if (!own(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (!own(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (flip && old instanceof HTMLInputElement) old.checked = fresh.hasAttribute("checked");
}

/** @param {Element} element */
function keyOf(element) {
  // A button is never turned into another under the reader's finger or focus.
  const what = element instanceof HTMLButtonElement ? element.value : element.getAttribute("name");
  return element.getAttribute("id") ?? `${element.tagName} ${element.getAttribute("class")} ${what}`;
}

/** @param {Element} old @param {Element} fresh @param {boolean} whole */
function copyChildren(old, fresh, whole) {
  /** @type {Map<string, Element[]>} */
  const unmatched = new Map();
  for (const child of old.children) {
    const key = keyOf(child);
    (unmatched.get(key) ?? unmatched.set(key, []).get(key))?.push(child);
  }
  const pairs = [...fresh.childNodes].map((node) => ({
    node,
    match: node instanceof Element ? unmatched.get(keyOf(node))?.shift() : undefined,
  }));
  // Removing first means that what stays need not move, which would cost it its state.
  for (const leftover of [...unmatched.values()].flat()) leftover.remove();

  let at = old.firstChild;
  const dropText = () => {
    while (at && !(at instanceof Element)) {
      const text = at;
      at = at.nextSibling;
      text.remove();
    }
  };
  for (const { node, match } of pairs) {
    if (match) {
      dropText();
      if (match === at) at = at.nextSibling;
      else old.insertBefore(match, at);
      morph(match, /** @type {Element} */ (node), whole);
    } else if (node instanceof Text && at instanceof Text) {
      if (at.data !== node.data) at.data = node.data;
      at = at.nextSibling;
    } else {
      old.insertBefore(node, at);
    }
  }
  dropText();
}
