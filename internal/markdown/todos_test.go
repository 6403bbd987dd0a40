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

func TestTodosGiveWay(t *testing.T) {
	for name, plan := range map[string]string{
		"to steps":              strings.Replace(cursorPlan, "Flow of a request", "Steps", 1),
		"if one has no content": strings.Replace(cursorPlan, "content: Import", "title: Import", 1),
		"if they are not YAML":  strings.Replace(cursorPlan, "Import the", "Import: the", 1),
	} {
		if steps := checkedSteps(t, plan); steps[0].Title != "x" {
			t.Errorf("%s: got %v", name, steps)
		}
	}
}
