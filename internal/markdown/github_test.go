package markdown

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var incidental = regexp.MustCompile(` (?:dir|tabindex|data-from|data-to)="[^"]*"| id="p-heading[^"]*"|\n`)

// checkReadings compares each review with the markup that is wanted, less its incidental attributes.
func checkReadings(t *testing.T, readings map[string]string) {
	t.Helper()
	for source, want := range readings {
		if got := incidental.ReplaceAllString(Review(source, Marks{Prefix: "p"}).HTML, ""); got != want {
			t.Errorf("%q:\n got %s\nwant %s", source, got, want)
		}
		checkReview(t, source, checkedSteps(t, source))
	}
}

func TestOnlyDoubledTildesStrike(t *testing.T) {
	checkReadings(t, map[string]string{
		"3~4 hosts for 6~8 hours": "<p>3~4 hosts for 6~8 hours</p>",
		"~most~ of ~/a and ~/b":   "<p>~most~ of ~/a and ~/b</p>",
		"~~1~2 days~~ ~3":         "<p><del>1~2 days</del> ~3</p>",
	})
}

func TestBoldWorksBesideEastAsianText(t *testing.T) {
	for source, want := range map[string]string{
		"**「設定」**を開く":          "<strong>「設定」</strong>を開く",
		"先**备份（全部）**再**删除。**好": "先<strong>备份（全部）</strong>再<strong>删除。</strong>好",
		"**注意：**API":           "<strong>注意：</strong>API",
		"**백업(DB)**을":          "<strong>백업(DB)</strong>을",
		"用**`a`**跑":            `用<strong><code dir="ltr">a</code></strong>跑`,
		"~~「旧」~~を":             "<del>「旧」</del>を",
		"対象は*.goと*.ts":         "対象は*.goと*.ts",
		"甲 ** 乙 ** 丙":          "甲 ** 乙 ** 丙",
		"a**(b)**c":            "a**(b)**c",
	} {
		if got := Inline(source); got != want {
			t.Errorf("Inline(%q) = %q, want %q", source, got, want)
		}
	}
}

func TestAlerts(t *testing.T) {
	const tip = `<blockquote class="alert alert-tip"><p><strong class="aside">Tip</strong>`
	checkReadings(t, map[string]string{
		"> [!TIP]\n> *a*":       tip + "<br><em>a</em></p></blockquote>",
		"> [!tip] a":            tip + "<br>a</p></blockquote>",
		"> [!TIP]  \n>\n> a":    tip + "</p><p>a</p></blockquote>",
		"- > [!TIP]\n  > a":     "<ul><li>" + tip + "<br>a</p></blockquote></li></ul>",
		"> a [!TIP]\n> [!TIP]":  "<blockquote><p>a [!TIP]<br>[!TIP]</p></blockquote>",
		"> a\n>\n> [!TIP]\n> b": "<blockquote><p>a</p><p>[!TIP]<br>b</p></blockquote>",
		"[!TIP]\na":             "<p>[!TIP]<br>a</p>",
	})
}

func TestBreakTags(t *testing.T) {
	checkReadings(t, map[string]string{
		"| a <br> b<BR/>`<br>` |\n|-|": `<div class="table"><table><tr><th>a <br>b<br><code>&lt;br&gt;</code></th></tr></table></div>`,
		"a<br />b<br>\nc":              "<p>a<br>b<br>c</p>",
		`Drop <br> and "<br>"`:         "<p>Drop &lt;br&gt; and &#34;&lt;br&gt;&#34;</p>",
	})
}

func TestFootnotesStayWhereTheyAreWritten(t *testing.T) {
	long := strings.Repeat("word ", 12) + "end"
	checkReadings(t, map[string]string{
		"a[^N]: b[^n]\n\n[^n]: *c*\n\nd": `<p>a<sup id="p-place-1"><a href="#p-place-2">[N]</a></sup>: b<sup><a href="#p-place-2">[n]</a></sup></p>` +
			`<p class="footnote"><span id="p-place-2"><a href="#p-place-1">[n]</a></span> <em>c</em></p><p>d</p>`,
		"[^1]: " + long + "\n[^2]: b": `<p class="footnote"><span>[1]</span> ` + long + `<br><span>[2]</span> b</p>`,
		"[^1]: a\n\n    *b*":          `<p class="footnote"><span>[1]</span> a</p><p class="footnote"><em>b</em></p>`,
		"match [^a-z]":                "<p>match [^a-z]</p>",
	})
}

func TestLinksLeadToHeadingsByGitHubsSlugs(t *testing.T) {
	const headings = "# Step 1: Back up `db_main`!\n# Notes\n# Notes\n> # Notes\n# 切り替え（本番）\n# ⚠️ Risks & *costs*\n# Notes 1\n\n"
	for fragment, want := range map[string]int{
		"step-1-back-up-db_main": 0, "notes": 1, "Notes-1": 2, "notes-2": 3, "切り替え本番": 4, "%E5%88%87り替え本番": 4,
		"-risks--costs": 5, "%EF%B8%8F-risks--costs": 5, "notes-1-1": 6,
		"notes-3": -1, "notes!!": -1, "%zz": -1, "": -1,
	} {
		source := headings + "[go](#" + fragment + ")"
		got := Review(source, Marks{Prefix: "p"}).HTML
		checkHTML(t, got)
		at := slices.IndexFunc(strings.Split(got, "<h1")[1:], func(h string) bool { return strings.Contains(h, `id="p-place-1"`) })
		if linked := strings.Contains(got, `<a href="#p-place-1"`); at != want || linked != (want >= 0) {
			t.Errorf("#%s leads to heading %d, want %d: %s", fragment, at, want, got)
		}
	}
}

func TestTheSameTextTwiceHasNoIDTwice(t *testing.T) {
	const source = "# Plan\n[up](#plan)[^1]\n\n[^1]: a"
	page := Plan(source) + Plan(source) + Message(source) + Review(source, Marks{Prefix: "p"}).HTML
	ids := captured(` id="(.*?)"`, page)
	slices.Sort(ids)
	if len(slices.Compact(slices.Clone(ids))) != len(ids) || slices.Contains(ids, "plan") {
		t.Errorf("the ids are %v", ids)
	}
	links := captured(` href="#(.*?)"`, page)
	if len(links) != 4*3 || slices.ContainsFunc(links, func(id string) bool { return !slices.Contains(ids, id) }) {
		t.Errorf("the links %v should lead to %v", links, ids)
	}
}

func TestDetailsAreOpenFolds(t *testing.T) {
	fold := func(summary, content string) string {
		return `<details class="fold" open><summary>` + summary + "</summary>" + content + "<div></div></details>"
	}
	written := func(source string) string { return `<pre class="source">` + Text(source) + "</pre>" }
	checkReadings(t, map[string]string{
		"<details>\n<summary><b>A</b> `b`</summary>\n\n*c*\n\n</details>\n\nd":    fold("<strong>A</strong> <code>b</code>", "<p><em>c</em></p>") + "<p>d</p>",
		"<details open>\n\n<summary>\nA\n</summary>\n*b*\nc\n</details>":          fold("A", "<p><em>b</em><br>c</p>"),
		"<details>\n\na\n</details>\n<details><summary>B</summary>\n\n</details>": fold("Details", "<p>a</p>") + fold("B", ""),
		"<details>\n<details>\n\na\n\n</details>\n</details>":                     fold("Details", fold("Details", "<p>a</p>")),
		"<details hidden>\n</details>":                                            fold(`Details <bdi class="aside">(hidden)</bdi>`, ""),
		"<details><summary>A</summary>b</details>":                                `<details class="fold" open><summary>A</summary><p>b</p></details>`,
		"<details>\n```sh\nls\n```\n</details>":                                   fold("Details", written("```shls```")),
		"<details>\n\n> </details>":                                               written("<details>") + "<blockquote>" + written("</details>") + "</blockquote>",
		"<details>\n\n<!-- </details> -->":                                        written("<details>") + written("<!-- </details> -->"),
	})
	if got := Plan(awkwardPlans()["fold lines"]); strings.Count(got, "<br>") > maxLooseLines {
		t.Errorf("%d lines were parsed one by one", strings.Count(got, "<br>"))
	}
	if got := Plan(awkwardPlans()["folds"]); strings.Count(got, "<details") > maxFolds {
		t.Errorf("%d folds are nested", strings.Count(got, "<details"))
	}
}

func TestStepsAreMarkedInAndAroundFolds(t *testing.T) {
	const open, shut = "<details>\n<summary>More</summary>\n\n", "\n\n</details>\n\n"
	for plan, want := range map[string]string{
		"## 1. A\n" + open + "x" + shut + "## 2. B": `<div data-step="1" data-label="Step 1"><h2>1. A</h2><details class="fold" open><summary>More</summary>` +
			`<p>x</p><div></div></details></div><div data-step="2" data-label="Step 2"><h2>2. B</h2></div>`,
		"## 1. A\n" + open + "## 2. B" + shut + "y": `<div data-step="1" data-label="Step 1"><h2>1. A</h2></div><details class="fold" open><summary data-step="1">More</summary>` +
			`<div data-step="2" data-label="Step 2"><h2>2. B</h2></div><div></div></details><div data-step="2"><p>y</p></div>`,
	} {
		steps := checkedSteps(t, plan)
		checkReview(t, plan, steps)
		if got := incidental.ReplaceAllString(Review(plan, marksOf(steps)).HTML, ""); got != want {
			t.Errorf("%q:\n got %s\nwant %s", plan, got, want)
		}
	}
}

func TestAnyMixtureKeepsItsBlocksInOrderAndHidesNothing(t *testing.T) {
	lines := []string{
		"<details>", "<details open id=first>", "<summary>second</summary>", "<details><summary>third</summary>", "</details>", "</details>",
		"fourth</details>", "<summary>", "</summary>fifth", "", "", "", "## 1. sixth", "## 2. seventh", "1. eighth", "> [!NOTE]", "[^a]: ninth",
		"tenth[^a]<br>[go](#1-sixth)", "[b]: eleventh", "```sh\nls\n```", "```mermaid\ngraph TD\ntwelfth\n```", "|a|\n|-|",
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		plan := "# Plan\n"
		for range 2 + r.IntN(12) {
			plan += []string{"", "", "", "", "", "   ", "    ", "> "}[r.IntN(8)] + lines[r.IntN(len(lines))] + "\n"
		}
		if steps, err := Steps(plan); err == nil {
			checkReview(t, plan, steps)
		}
	}
}
