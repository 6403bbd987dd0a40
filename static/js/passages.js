// Finds passages in the rendered plan, whose blocks say which bytes of its source they are.

/**
 * @typedef {object} Passage
 * @property {number} from
 * @property {number} to
 * @property {string} quote is empty for whole blocks
 * @property {number} [occurrence] counts the quote from 1 among its repeats in the blocks
 */

export const BLOCK = "#plan .text [data-from]";

export const blocks = () => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(BLOCK))];

/** @param {{from: number, to: number}} range */
export const blocksIn = ({ from, to }) =>
  blocks().filter(({ dataset }) => Number(dataset.from) < to && Number(dataset.to) > from);

/** @param {HTMLElement[]} run @returns {Passage} */
export const passageOf = (run, quote = "") => ({
  from: Number(run[0].dataset.from),
  to: Number(run[run.length - 1].dataset.to),
  quote,
});

/** The text that the plan's author wrote, without the labels that the page adds. @param {Element} block */
function textsOf(block) {
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  return texts.filter((text) => !text.parentElement?.closest(".info, .unseen, .aside, summary"));
}

/** The selected part of the plan, leaving out any threads that lie within it. */
export function selected() {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const parts = blocks()
    .filter((block) => range.intersectsNode(block))
    .map((block) => ({ block, words: within(range, block).trim() }))
    .filter(({ words }) => words);
  const run = parts.map(({ block }) => block);
  if (run.length === 0) return null;
  const passage = passageOf(run, parts.map(({ words }) => words).join("\n"));
  const earlier = occurrences(passage).filter(([{ text, at }]) => range.comparePoint(text, at) < 0);
  return { ...passage, occurrence: earlier.length + 1 };
}

/** @param {Range} range @param {Element} block */
function within(range, block) {
  return textsOf(block)
    .filter((text) => range.intersectsNode(text))
    .map((text) => {
      const start = text === range.startContainer ? range.startOffset : 0;
      const cell = text.parentElement?.matches("td, th") && !text.previousSibling ? " " : "";
      return cell + text.data.slice(start, text === range.endContainer ? range.endOffset : undefined);
    })
    .join("");
}

/** The first and last letter of each repeat of a passage's quote in its blocks, spacing aside. @param {Passage} passage */
function occurrences(passage) {
  const letters = blocksIn(passage)
    .flatMap(textsOf)
    .flatMap((text) => [...text.data.matchAll(/\S/g)].map((match) => ({ text, at: match.index, is: match[0] })));
  const [all, sought] = [letters.map(({ is }) => is).join(""), passage.quote.replace(/\s/g, "")];
  const found = [];
  for (let i = all.indexOf(sought); sought && i >= 0; i = all.indexOf(sought, i + 1))
    found.push([letters[i], letters[i + sought.length - 1]]);
  return found;
}

/** Where a passage's quote stands. @param {Passage} passage */
export function rangeOf(passage) {
  const [first, last] = occurrences(passage)[(passage.occurrence || 1) - 1] ?? [];
  if (!first) return null;
  const range = new Range();
  range.setStart(first.text, first.at);
  range.setEnd(last.text, last.at + 1);
  return range;
}
