// Brings the receipt forward when someone else decides while the reader is looking.

const receipt = document.getElementById("receipt");
const loaded = receipt?.dataset.entry;

export function markReceipt() {
  const news = receipt?.dataset.entry !== loaded && receipt?.dataset.by !== document.getElementById("main")?.dataset.me;
  receipt?.toggleAttribute("data-own-news", news);
}
