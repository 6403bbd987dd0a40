package markdown

import (
	"strings"
	"testing"

	"planroom/planmode"
)

// fill repeats text up to the length of the longest plan, less some room.
func fill(text string) string {
	return strings.Repeat(text, (planmode.MaxPlan-1000)/len([]rune(text)))
}

// awkwardPlans would cost an unbounded parser quadratic time or space.
func awkwardPlans() map[string]string {
	return map[string]string{
		"quotes":        fill(">"),
		"lists":         fill("- ") + "a",
		"deep and long": strings.Repeat("- ", 16) + "a" + fill("\n") + "b",
		"brackets":      fill("["),
		"open links":    fill("[a]("),
		"link lines":    fill("[a]\n"),
		"emphasis":      fill("*a_ "),
		"stars":         fill("*")[:49000] + "a" + fill("*")[:49000],
		"backticks":     fill("a`` `"),
		"addresses":     fill("a_"),
		"tags":          fill("a<b"),
		"definitions":   fill("[a]: b\n"),
		"references":    "[a]: " + strings.Repeat("b", 900) + "\n\n" + fill("[a]\n\n"),
		"long target":   "[a]: " + fill("b")[:50000] + "\n\n" + fill("[a]\n\n")[:49000],
		"sparse table":  fill("|a")[:20000] + "\n" + fill("|-")[:20000] + "\n" + fill("a\n")[:50000],
		"full table":    "|a|\n|-|\n" + fill("|`\\|`|\n"),
		"step table":    "Steps:\n\n|a|b|c|\n|-|-|-|\n" + fill("|1|a|b|\n"),
		"chapters":      fill("## 1. é\na\n## 2. é\n1. a\n"),
		"inner quotes":  "1. a\n\n" + fill("> > > a\n>\n"),
		"headings":      fill("# a\n"),
		"restarts":      fill("1. a\n\nb\n\n"),
		"captions":      fill("Steps:\n- a\n\n"),
		"lead-ins":      fill("Step 1: a\n"),
		"fences":        fill("```sh\na\n```\n"),
		"shell":         "```sh\n" + fill("<<a $(\"")[:30000],
		"rollbacks":     fill("**Undo**\n```sh\na\n```\n"),
		"strays":        "## Steps\n1. a\n2. b\n" + fill("## Steps\n- a\n"),
		"split runs":    fill("# a\n## 1. a\n# Files\n## 1. a\n# Risks\n"),
		"idle fences":   "1. a\n2. b\n# a\n" + fill("```sh\na\n```\n"),
		"long name":     "# " + fill("a ")[:50000] + "\n1. a\n2. b\n\nc\n" + fill("```sh\na\n```\n")[:49000],
		"file links":    "## a.b\n## " + fill("[a](()"),
		"nested todos":  "---\ntodos:\n - " + fill("[") + "\n---\n",
		"todo keys":     "---\ntodos:\n - content: a\n" + fill("   a: b\n") + "---\n",
		"todo aliases":  "---\ntodos:\n - &a {content: a}\n" + fill(" - *a\n") + "---\n",
		"bare todos":    "---\ntodos:\n" + fill(" - content: a: b\n") + "---\n",
		"mixed runs":    fill("# a\n1. a\n# b\n**2. a**\n"),
		"folds":         fill("<details>\n")[:45000] + fill("</details>\n")[:49500],
		"small folds":   fill("<details>a</details>\n"),
		"fold lines":    fill("<details>\n" + strings.Repeat("a\n", 900) + "</details>\n"),
		"footnotes":     fill("[^a]\n\n[^a]: b\n\n"),
		"same slugs":    "[a](#a-9)\n" + fill("# a\n"),
		"diagrams":      fill("```mermaid\ngraph TD\na&b&c&d&e&f&g&h&i&j&k&l&m&n----->A&B&C&D&E&F&G&H&I&J&K&L&M&N\n```\n"),
		"invisible":     fill("\u202e"),
	}
}

func TestAwkwardPlansStayInProportion(t *testing.T) {
	for name, plan := range awkwardPlans() {
		t.Run(name, func(t *testing.T) {
			markup := Plan(plan)
			if len(markup) > 50*len(plan) {
				t.Fatalf("%d bytes are rendered as %d", len(plan), len(markup))
			}
			checkHTML(t, markup)
			if steps, err := Steps(plan); err == nil {
				checkSteps(t, plan, steps)
				checkWarnings(t, plan, steps)
			}
		})
	}
}

func TestMarksBeyondTheRationStayText(t *testing.T) {
	got := Plan(strings.Repeat("`a` ", maxMarks) + "`b`\n\n`c`")
	if !strings.Contains(got, "`b`") || strings.Contains(got, "`a`") || strings.Contains(got, "`c`") {
		t.Errorf("the text ends %q", got[len(got)-200:])
	}
}

func BenchmarkAwkwardPlans(b *testing.B) {
	for name, plan := range awkwardPlans() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				steps, _ := Steps(plan)
				Review(plan, marksOf(steps))
				Warnings(plan)
				RunbookWarnings(plan)
			}
		})
	}
}
