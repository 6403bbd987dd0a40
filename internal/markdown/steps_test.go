package markdown

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"planroom/planmode"
)

// layout is a case of testdata/layouts.txt.
type layout struct {
	name, plan string
	titles     []string
	// warnings are codes, with a space between them.
	warnings string
}

func readLayouts(t testing.TB) []layout {
	var layouts []layout
	for _, text := range strings.Split(readFile(t, filepath.Join("testdata", "layouts.txt")), "\n=== ")[1:] {
		name, text, _ := strings.Cut(text, "\n")
		plan, titles, _ := strings.Cut(text, "\n==> ")
		titles, warnings, _ := strings.Cut(strings.TrimSpace(titles), "\n!!! ")
		layouts = append(layouts, layout{name, plan, strings.Split(titles, " | "), warnings})
	}
	return layouts
}

func TestStepsOfEachLayout(t *testing.T) {
	disguises := map[string]func(string) string{
		"as written":   func(plan string) string { return plan },
		"CRLF and BOM": func(plan string) string { return "\ufeff" + strings.ReplaceAll(plan, "\n", "\r\n") + "\r\n" },
		"front matter": func(plan string) string { return "---\nlinks:\n  - 1. one\n  - 2. two\n---\n" + plan },
	}
	for _, l := range readLayouts(t) {
		t.Run(l.name, func(t *testing.T) {
			for name, disguise := range disguises {
				var titles []string
				for _, s := range checkedSteps(t, disguise(l.plan)) {
					titles = append(titles, s.Title)
				}
				if got, want := strings.Join(titles, " | "), strings.Join(l.titles, " | "); got != want {
					t.Fatalf("%s:\n got %s\nwant %s", name, got, want)
				}
				if got := Warnings(disguise(l.plan)); codesOf(got) != l.warnings {
					t.Fatalf("%s: got warnings %v, want %q", name, got, l.warnings)
				}
			}
		})
	}
}

// fenced lets a test write a fence inside a Go string.
func fenced(text string) string { return strings.ReplaceAll(text, "'''", "```") }

func TestStepBodies(t *testing.T) {
	for _, c := range []struct {
		name, plan string
		bodies     []string
	}{
		{"headings", "# T\n\n## 1. A\ntext\n\n#### Detail\nmore\n\n---\n\n## 2. B\n\nlast\n\n## Risks\nnone",
			[]string{"text\n\n#### Detail\nmore", "last"}},
		{"underlined headings", "Step 1: A\n---\none\n\nStep 2: B\n---\ntwo", []string{"one", "two"}},
		{"parts", "## 1. A\n## 1.1 Part\nx\n## 2. B", []string{"## 1.1 Part\nx", ""}},
		{"items", "1. A\n   - x\n     - y\n10. B\n\n    text", []string{"- x\n  - y", "text"}},
		{"tabs", "1. A\n\t'''sh\n\tcat <<-E\n\t\tx\n\tE\n\t'''\n2. B", []string{" '''sh\n cat <<-E\n \tx\n E\n '''", ""}},
		{"unindented fences", "1. A\n'''sh\na\n'''\n2. B\n\nRun:\n\n'''sh\nb\n'''\n\nRollback:\n\n'''sh\nundo\n'''",
			[]string{"'''sh\na\n'''", "Run:\n\n'''sh\nb\n'''"}},
		{"a fence after the list", "1. A\n2. B\n'''sh\nb\n'''", []string{"", "'''sh\nb\n'''"}},
		{"a remark after the list", "1. A\n2. B\n\nIf it fails:\n\n'''sh\nundo\n'''", []string{"", ""}},
		{"an item that is a fence", "1. '''sh\n   a\n   '''\n2. B", []string{"'''sh\na\n'''", ""}},
		{"a table", "## 1. A\ntext\n| a |\n|---|\n## 2. B", []string{"text\n| a |\n|---|", ""}},
		{"rows", "Steps:\n\n|#|Do|Who|\n|-|-|-|\n|1|A|ops|x|\n|2|B||", []string{"- **Who:** ops\n- **–:** x", ""}},
		{"a long title", "1. " + strings.Repeat("word ", 40) + "tail\n2. B", []string{"… word tail", ""}},
		{"no steps", "---\na: b\n---\n# T\n\n'''sh\na\n'''", []string{"'''sh\na\n'''"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var bodies []string
			for _, s := range checkedSteps(t, fenced(c.plan)) {
				bodies = append(bodies, strings.ReplaceAll(s.Body, "```", "'''"))
			}
			if diff := cmp.Diff(c.bodies, bodies); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRangesAreInTheTextAsGiven(t *testing.T) {
	plan := "\ufeff# 计划\r\n\r\n## 1. 甲\r\nx\r\n## 2. 乙\r\ny\r\n## Risks\r\n"
	var got []string
	for _, s := range checkedSteps(t, plan) {
		got = append(got, plan[s.Start:s.End])
	}
	if diff := cmp.Diff([]string{"## 1. 甲\r\nx\r\n", "## 2. 乙\r\ny\r\n"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestStepsRefuses(t *testing.T) {
	for want, plan := range map[string]string{
		"is empty":          " \n",
		"100001 characters": strings.Repeat("é", planmode.MaxPlan+1),
		"501 steps":         strings.Repeat("1. a\n", planmode.MaxSteps+1),
		"keep to 16 levels": strings.Repeat("- ", 16) + "a" + strings.Repeat("\n", 20_000) + "b",
		"too deeply":        strings.Repeat("> ", 100) + "a",
		// Outside its item, the open fence would take in the text after it.
		"which commands step 1 has": fenced("1. A\n   '''sh\n   a\nreboot\n\n2. B"),
	} {
		if _, err := Steps(plan); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestStepsAtTheLimits(t *testing.T) {
	if steps := checkedSteps(t, strings.Repeat("1. a\n", planmode.MaxSteps)); len(steps) != planmode.MaxSteps {
		t.Errorf("got %d steps", len(steps))
	}
	checkedSteps(t, strings.Repeat("é", planmode.MaxPlan))
	checkedSteps(t, strings.Repeat("- ", 16)+"a")
}

func TestCommands(t *testing.T) {
	for body, want := range map[string][]Command{
		"'''sh\na\n'''\n~~~Bash title=x\nb\n~~~":    {{"sh", "a\n"}, {"bash", "b\n"}},
		"'''sh\r\na\r\nb\r\n'''":                    {{"sh", "a\nb\n"}},
		"- x\n  '''sh\n  a\n  '''":                  {{"sh", "a\n"}},
		"> '''sh\n> a\n> '''":                       {{"sh", "a\n"}},
		"'''sh\nnever closed":                       {{"sh", "never closed\n"}},
		"'''\na\n'''\n'''console\nb\n'''":           nil,
		"'''sh\u200b\na\n'''\n'''shx\nb\n'''":       nil,
		"'''sh\n\n'''":                              nil,
		"    '''sh\n    a\n    '''":                 nil,
		"~~~md\n'''sh\na\n'''\n~~~":                 nil,
		"<!--\n\n'''sh\na\n'''\n\n-->":              nil,
		"---\nx: |\n  '''sh\n  a\n  '''\n---\n":     nil,
		"'''sh\na\n'''\n" + strings.Repeat(">", 99): nil, // shown as plain text
	} {
		body = fenced(body)
		if diff := cmp.Diff(want, Commands(body)); diff != "" {
			t.Errorf("%q: %s", body, diff)
		}
		for _, c := range want {
			if !strings.Contains(shown(Message(body)), c.Script) {
				t.Errorf("%q does not show %q", body, c.Script)
			}
		}
	}
}

func TestTitle(t *testing.T) {
	for plan, want := range map[string]string{
		"":                                     "",
		"***":                                  "Untitled",
		"# Move `a<b>` *now* &amp; [x](y)":     "Move a<b> now & x",
		"# Port to C#":                         "Port to C#",
		"---\nname: \"Tidy up\"\n---\n## Goal": "Tidy up",
		"---\nname: x\n---\n# Real":            "Real",
		"Here it is.\n\n# Real\n\n## Steps":    "Real",
		"\n\n- first\n- second":                "first",
		strings.Repeat("字", 300):               strings.Repeat("字", 199) + "…",
	} {
		if got := Title(plan); got != want {
			t.Errorf("Title(%q) = %q, want %q", plan, got, want)
		}
	}
}
