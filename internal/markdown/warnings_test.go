package markdown

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"planroom/planmode"
)

// codesOf lists warnings as "left_out rollback@2", where 2 is a step.
func codesOf(warnings []planmode.Warning) string {
	var codes []string
	for _, w := range warnings {
		codes = append(codes, strings.TrimSuffix(fmt.Sprintf("%s@%d", w.Code, w.Step), "@0"))
	}
	return strings.Join(codes, " ")
}

// scriptsOf lists what Runbook would run, in order.
func scriptsOf(steps []planmode.ParsedStep) []string {
	var scripts []string
	for _, s := range steps {
		for _, c := range Commands(s.Body) {
			scripts = append(scripts, strings.TrimSpace(c.Script))
		}
	}
	return scripts
}

// rollbackPlans each have the blocks a and b to run, and one or more that say undo.
func rollbackPlans() map[string]string {
	const a, b, undo = "'''sh\na\n'''\n", "'''sh\nb\n'''\n", "'''sh\nundo\n'''\n"
	plans := map[string]string{
		"the only heading":       a + b + "## Rollback\n" + undo,
		"first":                  "# T\n## Rollback\n" + undo + "## Go\n" + a + b,
		"in the middle":          "# T\n" + a + "## Rollback\n" + undo + "## Go on\n" + b,
		"bold, in the middle":    a + "**If it fails:** put it back.\n" + undo + "**Go on**\n" + b,
		"before a rule":          a + "Rollback:\n" + undo + "\n---\n" + b,
		"with parts":             a + b + "**Troubleshooting**\n\n**No space**\n" + undo + "**No route**\n" + undo,
		"a sentence":             a + b + "If the check fails, put the old one back.\n" + undo,
		"a purpose":              a + b + "To undo the move, run:\n" + undo,
		"with a callout":         a + b + "**Rollback**\n\nRarely needed.\n\n**Caution**\n\nIt is slow.\n" + undo,
		"with a callout, inline": a + b + "**Rollback:** rarely needed.\n\n**Warning:** it is slow.\n" + undo,
		"with a field":           a + b + "**Rollback**\n\nRarely needed.\n\n**Takes:** an hour.\n" + undo,
		"in an item":             "- Go\n  '''sh\n  a\n  '''\n- **Undo**\n  '''sh\n  undo\n  '''\n- Go on\n  '''sh\n  b\n  '''\n",
		"in a quote":             a + "> **Recovery**\n> '''sh\n> undo\n> '''\n\n" + b,
		"folded":                 a + "<details>\n<summary>Rollback</summary>\n\n" + undo + "\n</details>\n\n" + b,
		"under a heading":        "# T\n## A\n" + a + "### Rollback\n" + undo + "## B\n" + b,
		"after the last step":    "# T\n## A\n" + a + "## B\n" + b + "**Rollback**\n" + undo,
		"under Steps":            "## Steps\n### A\n" + a + "### B\n" + b + "### If something goes wrong\n" + undo,
		"with steps of its own":  "# Deploy and rollback\n" + a + b + "## Rollback\n### Step 1: x\n" + undo + "### Step 2: y\n" + undo,
		"with a list":            "# T\n" + a + b + "## Undo the move\n1. x\n" + undo + "2. y\n" + undo,
		"saying Step afresh":     "# T\n## Go\n### Step 1: A\n" + a + "### Step 2: B\n" + b + "## Undo the move\n### Step 1: x\n" + undo,
		"counting afresh":        "# T\n## Go\n1. A\n" + a + "2. B\n" + b + "## Undo the move\n1. x\n" + undo,
	}
	for _, name := range strings.Split("Rollback plan|🔙 Rolling back (if needed)|Schema rollback|Roll back the release|Common issues|On failure|"+
		"Roll-back procedure|If the probe does not pass|What to do if it fails|Restore the dump (if it fails)|Fehlerbehebung|Retour arrière|En caso de error|Reversão|Откат изменений|"+
		"Если что-то пошло не так|Sorun giderme|回滚方案|如果失败|失敗した場合|トラブルシューティング|실패 시|استكشاف الأخطاء|פתרון בעיות", "|") {
		plans[name] = "# T\n" + a + b + "## " + name + "\n" + undo
		plans[name+", in bold"] = a + b + "**" + name + "**\n" + undo
	}
	return plans
}

func TestARollbackThatNobodyNumberedDoesNotRun(t *testing.T) {
	for name, plan := range rollbackPlans() {
		t.Run(name, func(t *testing.T) {
			plan = fenced(plan)
			steps := checkedSteps(t, plan)
			checkReview(t, plan, steps)
			if diff := cmp.Diff([]string{"a", "b"}, scriptsOf(steps)); diff != "" {
				t.Error(diff)
			}
			if got := RunbookWarnings(plan); codesOf(got) != "rollback" || !strings.Contains(got[0].Message, "will not run") {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestABlockThatMayBeAFallbackRunsWithAWarning(t *testing.T) {
	const a, b = "'''sh\na\n'''\n", "'''sh\nb\n'''\n"
	for over, warns := range map[string]bool{
		"## Fallback":                       true,
		"## Plan B":                         true,
		"## Restore the old build":          true,
		"## In an emergency\n### Database":  true,
		"## Zurücksetzen":                   true,
		"## If the queue stays long":        true,
		"## In case the disk fills":         true,
		"## Restart it (only if it hangs)":  true,
		"## 応答がない場合":                        true,
		"**Fallback**\n\nIt takes a while.": true,
		"You may roll back with:":           true,
		"Run this to undo it:":              true,
		"2. Unless it is up, start it":      true,
		"## On the server":                  false,
		"## Test the restore":               false,
		"## Check if it is up":              false,
		"2. Add a fallback font":            false,
		"When that is done, run:":           false,
	} {
		plan := fenced("# Restore the site\n## Go\n" + a + over + "\n" + b)
		if over[0] == '2' {
			plan = fenced("1. Go\n" + a + over + "\n" + b)
		}
		if diff := cmp.Diff([]string{"a", "b"}, scriptsOf(checkedSteps(t, plan))); diff != "" {
			t.Errorf("%q: %s", over, diff)
		}
		if got := RunbookWarnings(plan); (len(got) == 1 && strings.HasPrefix(got[0].Message, "“b” under")) != warns || !warns && got != nil {
			t.Errorf("%q: got %v", over, got)
		}
	}
}

func TestRunbookWarnings(t *testing.T) {
	const block = "'''sh\n# why\nmake it\n'''\n"
	for _, c := range []struct{ name, plan, codes, says string }{
		{"all in steps", "1. A\n" + block + "2. B\n'''text\nx\n'''", "", ""},
		{"before the steps", "## Prerequisites\n" + block + "## Steps\n1. A\n2. B", "left_out", "“make it” under “Prerequisites”, so that will not run"},
		{"a subheading", "## 1. A\n## 2. B\n### Rollback\n" + block, "rollback@2", "“make it” under “Rollback” will run even if"},
		{"a lead-in", "1. A\n\n**On failure:**\n" + block + "2. B\n" + block, "rollback@1", "under “On failure” will run"},
		{"a hint over a list", "Go.\n\n**Fallback**\n\n- A\n  ~~~sh\n  b\n  ~~~", "rollback@1", "“b” under “Fallback” will run"},
		{"a step", "1. A\n2. Roll back the *release*\n" + block, "rollback@2", "under “Roll back the release” will run"},
		{"a step by hand", "## Step 1: A\n## Step 2: Rollback", "rollback@2", "“Rollback” will run"},
		{"work on a rollback", "1. Add undo\n" + block + "2. Test the rollback path\n" + block, "", ""},
		{"many steps", strings.Repeat("1. Undo\n", 20), "rollback@1 rollback@2 rollback@3 rollback@4 rollback@5 rollback", "7 more from line 14 to line 20"},
		{"escapes", "1. A\n2. B\n\nx\n'''sh\na\x1b[2J\u202e\n'''", "left_out", "“a\ufffd[2J\ufffd”"},
		{"refused", " ", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := RunbookWarnings(fenced(c.plan)); codesOf(got) != c.codes || !strings.Contains(fmt.Sprint(got), c.says) {
				t.Errorf("got %v, want %q with %q", got, c.codes, c.says)
			}
		})
	}
}

func TestWarningsNameWhatTheyAreAbout(t *testing.T) {
	for plan, says := range map[string]string{
		"# T\n## **Server**\nx\n## `web`\ny":                                 "at “Server” and “web”.",
		"**Server**\n\nx\n\n**Client:**\n\ny":                                "at “Server” and “Client”.",
		"# T\n## Why\nx\n## How\ny\n## When\nz\n## If it fails\nw":           "at “Why”, “How” and “When”.",
		"**Server**\n\nx\n\n**Client**\n\ny\n\n**Rollback**\n\nz":            "at “Server” and “Client”.",
		"## 1. A\n## 2. Notes\n## 3. B":                                      "No step includes “2. Notes”,",
		"## Step 1: A\n## " + strings.Repeat("long ", 30) + "\n## Step 2: B": " long…”,",
	} {
		if got := fmt.Sprint(Warnings(plan)); !strings.Contains(got, says) {
			t.Errorf("%q: got %s, want %q", plan, got, says)
		}
	}
}
