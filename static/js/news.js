// Offers a refresh in a view that is not redrawn live, since code or a comparison must not change under its reader.

const news = document.getElementById("news");
news?.querySelector("button")?.addEventListener("click", () => location.reload());

/**
 * @param {{name: string, actor: {id: string}}[] | null} events is null for some that were missed
 * @param {string | undefined} me whose own comments the view has drawn already
 */
export function noteNews(events, me) {
  const pattern = new RegExp(news?.dataset.after ?? "");
  const outdated = events?.some(
    ({ name, actor }) => pattern.test(name) && !(name.startsWith("comment_") && actor.id === me),
  );
  if (news && outdated !== false) news.hidden = false;
}
