package markdown

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const cursorPlan = `---
name: Labels
overview: not YAML: a second colon
todos:
  - id: table
    content: "Add a table: labels"
  - id: import
    content: Import the old tags
    status: cancelled
  - content: >-
      Show them
      in the list
isProject: false
---
# Labels

## Flow of a request
1. x
2. y
`

func TestTodosInFrontMatter(t *testing.T) {
	plan := strings.ReplaceAll(cursorPlan, "\n", "\r\n")
	steps := checkedSteps(t, plan)
	checkReview(t, plan, steps)
	var got []string
	for _, s := range steps {
		got = append(got, s.Title, oneLine(plan[s.Start:s.End]))
	}
	want := []string{
		"Add a table: labels", `- id: table content: "Add a table: labels"`,
		"Show them in the list", "- content: >- Show them in the list",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLooselyWrittenTodos(t *testing.T) {
	for list, want := range map[string]string{
		"  - Sort\n  - Label\n":                                "Sort | Label",
		"  - content: Sort: by date\n  - content: \"Label\"\n": "Sort: by date | Label",
		"- id: a\n  content: `sort` \"it\"\n- Label\n":         "`sort` \"it\" | Label",
	} {
		plan := "---\ntodos:\n" + list + "---\n# T\n"
		var titles []string
		for _, s := range checkedSteps(t, plan) {
			titles = append(titles, s.Title)
		}
		if got := strings.Join(titles, " | "); got != want || Warnings(plan) != nil {
			t.Errorf("%q: got %s and %v, want %s", list, got, Warnings(plan), want)
		}
	}
}

func TestTodosGiveWay(t *testing.T) {
	const body = "---\n# T\n## Flow\n1. x\n2. y\n"
	for _, c := range []struct{ name, plan, warnings string }{
		{"to steps", strings.Replace(cursorPlan, "Flow of a request", "Steps", 1), ""},
		{"if there are none", "---\ntodos: []\n" + body, ""},
		{"if one has no content", strings.Replace(cursorPlan, "content: Import", "title: Import", 1), "left_out"},
		{"if they are not YAML", strings.Replace(cursorPlan, "id: import", "id: a: b", 1), "left_out"},
		{"if they share a line", "---\ntodos: [a, b]\n" + body, "left_out"},
	} {
		if steps, got := checkedSteps(t, c.plan), Warnings(c.plan); steps[0].Title != "x" || codesOf(got) != c.warnings {
			t.Errorf("%s: got %v and %v", c.name, steps, got)
		}
	}
}
