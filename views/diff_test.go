package views

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"planroom/planmode"
)

func changeOf(path string, status planmode.FileStatus, lines ...string) planmode.FileChange {
	plain := planmode.Version{Mode: planmode.ModeFile}
	change := planmode.FileChange{
		ChangedFile: planmode.ChangedFile{Path: path, Status: status, Additions: len(lines)},
		Edits:       []planmode.Edit{{From: plain, To: plain}},
	}
	if lines != nil {
		change.Edits[0].Hunks = []planmode.Hunk{{Old: 1, New: 1, Lines: lines}}
	}
	return change
}

// filesOf is the page of a first step that has ended, as an approver sees it.
func filesOf(files ...planmode.FileChange) *Files {
	plan := &planmode.Plan{Number: 1, Revision: 1, Status: planmode.PlanRunning, Steps: []planmode.Step{
		{ID: "s1", Number: 1, Title: "First", Status: planmode.StepCompleted, Attempt: 1},
		{ID: "s2", Number: 2, Title: "Second", Status: planmode.StepPending},
	}}
	return &Files{
		SessionPage: SessionPage{Session: Session{State: planmode.State{ID: "x", Plan: plan}, Role: planmode.Approver}},
		Plan:        1, StepID: "s1", Steps: plan.Steps, Diff: planmode.Diff{Files: files, Attempts: 1, Tracked: 1},
	}
}

func drawFiles(t *testing.T, v *Files) string {
	t.Helper()
	var page strings.Builder
	if err := FilesPage(v).Render(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// wantInFiles checks that the page has each text, or lacks one that begins with "!".
func wantInFiles(t *testing.T, name string, v *Files, texts ...string) {
	t.Helper()
	page := drawFiles(t, v)
	for _, text := range texts {
		if words, unwanted := strings.CutPrefix(text, "!"); strings.Contains(page, words) == unwanted {
			t.Errorf("%s: the page fails %q", name, text)
		}
	}
}

func TestTheFilesPageSaysWhatIsKnownAndNoMore(t *testing.T) {
	none := planmode.Diff{Doubts: planmode.Doubts{Untracked: "no diff has been reported"}}
	for name, c := range map[string]struct {
		arrange func(*Files)
		want    []string
	}{
		"no changes": {func(v *Files) { v.Diff.Files = nil }, []string{"Step 1 changed no files.", "!Download"}},
		"untracked": {func(v *Files) {
			v.Diff = planmode.Diff{Attempts: 1, Doubts: planmode.Doubts{Untracked: "git is not installed"}}
		},
			[]string{"Step 1 was not tracked: git is not installed.", "!no files", "!Download"}},
		"unreported": {func(v *Files) { v.Diff = none }, []string{"Step 1 was not tracked", "!has not run"}},
		"not run":    {func(v *Files) { v.StepID, v.Diff = "s2", none }, []string{"Step 2 has not run.", "!not tracked"}},
		"running": {func(v *Files) { v.Steps[0].Status, v.Diff = planmode.StepRunning, none },
			[]string{"Step 1 is still running.", "!not tracked", "!has not run"}},
		"running again": {func(v *Files) { v.Steps[0].Status, v.Steps[0].Attempt = planmode.StepRunning, 2 },
			[]string{"Step 1 changed 1 file.", "still running", "Attempt 2", "!Step 2"}},
		"one of several attempts": {func(v *Files) { v.Steps[0].Attempt, v.Attempt = 2, 1 },
			[]string{"Attempt 1 changed 1 file.", "choose all attempts", "!Comment on", "diff.patch?attempt=1&amp;plan=1&amp;step_id=s1"}},
		"the only attempt": {func(v *Files) { v.Attempt = 1 }, []string{"Step 1 changed", "Comment on added line 1", "!All attempts"}},
		"doubts":           {func(v *Files) { v.Diff.Overlapped, v.Diff.Late = true, true }, []string{"git worktree", "when it came back"}},
		"a check":          {func(v *Files) { v.Steps[0].Check = &planmode.Check{Status: planmode.CheckFailed} }, []string{"Check failed."}},
		"a viewer":         {func(v *Files) { v.Role = planmode.Viewer }, []string{"role of approver", "!Comment on"}},
		"an ended plan":    {func(v *Files) { v.State.Plan.Status = planmode.PlanCompleted }, []string{"has ended", "!Comment on"}},
		"an earlier plan":  {func(v *Files) { v.State.Plan.Number = 2 }, []string{"has ended", "!Comment on"}},
		"the last step":    {func(v *Files) { v.Steps[1].Status = planmode.StepRunning }, []string{"only if that fails", "!still running"}},
		"Runbook": {func(v *Files) { v.Role, v.State.Runner = planmode.Editor, &planmode.Runner{Kind: planmode.KindRunbook} },
			[]string{"Runbook reads no comments", "!The agent gets"}},
	} {
		v := filesOf(changeOf("a", planmode.FileModified, "+x\n"))
		c.arrange(v)
		wantInFiles(t, name, v, c.want...)
	}
}

func TestEachKindOfChangeIsExplained(t *testing.T) {
	var (
		plain, program, link = planmode.Version{Mode: planmode.ModeFile}, planmode.Version{Mode: planmode.ModeExecutable}, planmode.Version{Mode: planmode.ModeLink}
		hunks                = []planmode.Hunk{{Old: 1, New: 1, Lines: []string{"+x\n"}}}
	)
	for want, arrange := range map[string]func(*planmode.FileChange){
		"old</bdi> →":        func(f *planmode.FileChange) { f.Status, f.OldPath = planmode.FileRenamed, "old" },
		"The file is empty.": func(f *planmode.FileChange) { f.Status = planmode.FileAdded },
		"to executable (755). Its content is unchanged.": func(f *planmode.FileChange) { f.Edits[0].To = program },
		"It is a symbolic link":                          func(f *planmode.FileChange) { f.Edits = []planmode.Edit{{To: link, Hunks: hunks}} },
		"binary, or not UTF-8":                           func(f *planmode.FileChange) { f.Withheld = planmode.WithheldBinary },
		"could not be read":                              func(f *planmode.FileChange) { f.Withheld = planmode.WithheldUnreadable },
		"after the agent had stopped":                    func(f *planmode.FileChange) { f.Withheld = planmode.WithheldLate },
		"too large":                                      func(f *planmode.FileChange) { f.Withheld = planmode.WithheldSize },
		"looks like a secret":                            func(f *planmode.FileChange) { f.Withheld, f.Edits = planmode.WithheldSecret, nil },
		"Not in the plan":                                func(f *planmode.FileChange) { f.Named = planmode.NotNamed },
		"Elsewhere in the plan":                          func(f *planmode.FileChange) { f.Named = planmode.NamedByPlan },
		"Change 1 of 2. The file was deleted.</p><p class=\"aside\">Change 2 of 2. A symbolic link took": func(f *planmode.FileChange) {
			f.Edits = []planmode.Edit{{From: plain}, {To: link, Hunks: hunks}}
		},
		"Change 2 of 2. The file also changed outside any step before this, which is not shown. Its mode": func(f *planmode.FileChange) {
			f.Edits = []planmode.Edit{{From: plain, To: plain, Hunks: hunks}, {From: plain, To: program}}
		},
	} {
		file := changeOf("a", planmode.FileModified)
		arrange(&file)
		wantInFiles(t, "a file", filesOf(file), want)
	}
}

func TestFoldedFilesShowOnRequestOrOnceDiscussed(t *testing.T) {
	for why, file := range map[string]planmode.FileChange{
		"was deleted": changeOf("a", planmode.FileDeleted, "+marker\n"),
		"a lock file": changeOf("web/package-lock.json", planmode.FileModified, "+marker\n"),
		"is large":    changeOf("a", planmode.FileModified, slices.Repeat([]string{"+marker\n"}, 501)...),
	} {
		v := filesOf(file)
		wantInFiles(t, why, v, why, "!marker")
		v.Forms = []string{lineKey(planmode.DiffLine{Path: file.Path, Line: 1}, "marker")}
		wantInFiles(t, why+", with a form", v, "!"+why, "marker", `<form id="`+v.Forms[0])
		v.Forms, v.File = nil, fileAnchor(file.Path)
		wantInFiles(t, why+", alone", v, "!"+why, "marker")
	}
}

func TestAThreadStandsUnderItsLineOrSaysWhyNot(t *testing.T) {
	for name, c := range map[string]struct {
		viewing, path, about string
		want                 []string
	}{
		"on its line":             {"s1", "a", "x", []string{"On line 1", "!Outdated"}},
		"the text has changed":    {"s1", "a", "old", []string{"Outdated", "<code>old</code>"}},
		"the file has gone":       {"s1", "b", "x", []string{"Outdated", "b:1"}},
		"in the plan's diff":      {"", "a", "x", []string{"On line 1", "!Outdated"}},
		"moved in the plan's":     {"", "a", "old", []string{"step_id=s1#thread-c1", "!Outdated"}},
		"gone from the plan's":    {"", "b", "x", []string{"step_id=s1#thread-c1", "!Outdated"}},
		"nothing to another step": {"s2", "a", "old", []string{"!thread-c1"}},
	} {
		v := filesOf(changeOf("a", planmode.FileModified, "+x\n"))
		v.StepID = c.viewing
		v.State.Plan.Comments = []planmode.Comment{{
			ID: "c1", About: c.about, Anchor: planmode.Anchor{StepID: "s1", Diff: planmode.DiffLine{StepID: "s1", Path: c.path, Line: 1}},
		}}
		wantInFiles(t, name, v, c.want...)
	}
}

func TestHostileNamesAndCodeStayText(t *testing.T) {
	const hostile = "\"><img src=x onerror=alert(1)>\u202e"
	file := changeOf(hostile+".html", planmode.FileRenamed, "-"+hostile+" a\n", "+"+hostile+" b\n")
	file.OldPath = hostile
	v := filesOf(file)
	v.Diff.Outside, v.Diff.Untracked, v.Forms, v.Steps[0].Title = []planmode.FileChange{file}, hostile, []string{hostile}, hostile
	v.State.Plan.Comments = []planmode.Comment{{ID: "c1", About: hostile, Anchor: planmode.Anchor{Diff: planmode.DiffLine{StepID: "s1", Path: file.Path, Line: 9}}}}
	wantInFiles(t, "hostile text", v, "!<img src=x", "!\u202e", "&lt;img src=x", "U+202E", "thread-c1")
}

func TestTheLargestDiffsMakeBoundedPages(t *testing.T) {
	many := func(files, lines int, path, line string) (changes []planmode.FileChange) {
		for i := range files {
			changes = append(changes, changeOf(fmt.Sprint(i, path), planmode.FileModified, slices.Repeat([]string{line}, lines)...))
		}
		return changes
	}
	for name, files := range map[string][]planmode.FileChange{
		"many files":        many(3000, 30, ".go", "+\tif err := step(ctx, \"name\"); err != nil {\n"),
		"many lines":        many(16, 128<<10, ".go", "+\n"),
		"unseen characters": many(100, 20, ".go", "+"+strings.Repeat("\x01", 2000)+"\n"),
		"long names":        many(900, 1, strings.Repeat("n", 4000), "+\n"),
	} {
		v := filesOf(files...)
		v.Diff.Outside = files
		for _, v.File = range []string{"", fileAnchor(files[0].Path)} {
			size := len(drawFiles(t, v))
			t.Logf("%s, file %q: %d KB", name, v.File, size/1000)
			if size > 3<<20 {
				t.Errorf("%s: the page has %d bytes", name, size)
			}
		}
	}
	v := filesOf(many(450, 1, "", "+\n")...)
	v.Page = 3
	wantInFiles(t, "the last page", v, "Page 3 of 3", "<bdi>400</bdi>", "<bdi>449</bdi>", "!<bdi>399</bdi>", "!Next files")
}

func TestTheRecordNamesACommentsLine(t *testing.T) {
	c := planmode.Comment{Revision: 2, Sent: true, Anchor: planmode.Anchor{Diff: planmode.DiffLine{Path: "a/b.go", Line: 7}}}
	if got := threadWords(c); got != "On a/b.go:7 · open, and sent to the agent" {
		t.Error(got)
	}
}

func TestACardSaysWhichCommentsAStepWouldCarry(t *testing.T) {
	onLine := planmode.Comment{Anchor: planmode.Anchor{Diff: planmode.DiffLine{Path: "a", Line: 1}}}
	sent := onLine
	sent.Sent = true
	for want, comments := range map[string][]planmode.Comment{
		"Starting a step, Retry or Revise remaining plan sends it to the agent.":                                   {onLine},
		"Revise remaining plan sends it to the agent.":                                                             {sent},
		"Revise remaining plan sends them to the agent. Starting a step sends only the 1 unsent on changed files.": {onLine, sent, {}},
	} {
		if got := (Call{Name: planmode.CallNextStep, Comments: comments}).commentFate(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
