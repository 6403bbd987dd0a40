package views_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"planroom/internal/wire"
	"planroom/planmode"
	"planroom/views"
)

// recordSaying has n of everything, and takes each name, title, path and command from phrase.
func recordSaying(n int, plan string, phrase func() string) views.Record {
	person := func() planmode.Actor { return planmode.Actor{ID: "u", Name: "A" + phrase(), Kind: planmode.Person} }
	r := wire.Record{SessionID: "s1", Title: phrase(), Plan: 1, Status: "completed"}
	r.Diff, r.Untracked = &planmode.Counts{Files: n, Unplanned: n}, phrase()
	r.Check = &planmode.Check{Command: phrase(), Status: planmode.CheckFailed}
	for i := 1; i <= n; i++ {
		review := planmode.Review{State: planmode.ReviewApproved, By: person(), SelectedOption: phrase()}
		r.Revisions = append(r.Revisions, planmode.Fact{Revision: i, Plan: plan, SHA256: "sum", Author: person(), Review: review})
		r.Files = append(r.Files, planmode.ChangedFile{Path: phrase(), OldPath: phrase(), Status: planmode.FileRenamed, Named: planmode.NotNamed})
		step := wire.RecordStep{Number: i, Title: phrase(), Status: planmode.StepCompleted, Attempts: []wire.Attempt{{Number: 1}}}
		step.Untracked = phrase()
		r.Steps = append(r.Steps, step)
		r.Timeline = append(r.Timeline, wire.RecordEntry{Deed: wire.AskedRedo, Step: i, By: person(), Subject: phrase(), Note: phrase()})
	}
	return views.Record{Record: r}
}

func pullRequestOf(t *testing.T, record views.Record) views.PullRequest {
	t.Helper()
	pr, err := record.PullRequest("https://planroom.example")
	if err != nil {
		t.Fatal(err)
	}
	return pr
}

// read parses a body as GitHub does, but for finding addresses. It returns the text outside code, and how many nodes there are of each kind.
func read(body string) (prose string, kinds map[ast.NodeKind]int) {
	source, kinds := []byte(body), map[ast.NodeKind]int{}
	root := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		kinds[n.Kind()]++
		if piece, ok := n.(*ast.Text); ok {
			prose += strings.ReplaceAll(string(piece.Segment.Value(source)), `\`, "")
			return ast.WalkContinue, nil
		}
		if prose += " "; n.Kind() == ast.KindCodeSpan {
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return prose, kinds
}

func TestWhatPeopleAndAgentsWroteActsOnNothingInAPullRequest(t *testing.T) {
	pieces := []string{
		"@team", "fixes #12", "closes shop/web#3", "GH-4", "https://x.example/issues/5", "www.x.example", ":tada:", "&#64;team", "&commat;team", "<img src=x>", "<!--",
		"</details>", "[a](b)", "![a](b)", "`", "``", "```", "`code`", `\`, "*", "**", "_", "~~", "|", "\n", "\n\n# ", "- ", " ", " ", "word", "\u202e",
	}
	random := rand.New(rand.NewPCG(1, 2))
	phrase := func() string {
		text := "x"
		for range 1 + random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text[random.IntN(2):] + "."
	}
	acts := regexp.MustCompile(`@\w|#\d|GH-\d|x\.example|:tada:|\x{202e}`)
	_, want := read(pullRequestOf(t, recordSaying(2, "Plan", func() string { return "x" })).Body)
	for range 300 {
		body := pullRequestOf(t, recordSaying(2, phrase()+"\n"+phrase(), phrase)).Body
		prose, kinds := read(body)
		if found := acts.FindString(prose); found != "" {
			t.Fatalf("%q is outside code in:\n%s", found, body)
		}
		for kind, n := range kinds {
			if kind != ast.KindText && kind != ast.KindCodeSpan && n != want[kind] {
				t.Fatalf("%d of %s, want %d, in:\n%s", n, kind, want[kind], body)
			}
		}
	}
}

func TestAPullRequestFitsGitHubsLimit(t *testing.T) {
	for name, unit := range map[string]string{"wide": "𠮷", "escaped": "\u202e*", "lines": "a\n", "backticks": "`"} {
		for _, n := range []int{1, 40} {
			long := strings.Repeat(unit, 600)
			body := pullRequestOf(t, recordSaying(n, strings.Repeat(unit, 50_000), func() string { return long })).Body
			_, kinds := read(body)
			if size := len(body) + strings.Count(body, "\n"); size > 60_000 || !utf8.ValidString(body) || kinds[ast.KindHTMLBlock] != 2 {
				t.Errorf("%d %s: %d bytes, with %d blocks of HTML", n, name, size, kinds[ast.KindHTMLBlock])
			}
			if !strings.Contains(body, "The beginning of revision") || n > 1 && !strings.Contains(body, "And more") || !strings.Contains(body, "SHA-256") {
				t.Errorf("%d %s: the cuts are not marked, or the approval is lost:\n%.3000s", n, name, body)
			}
		}
	}
}

func TestAPullRequestDoesNotPassOffAnUnapprovedRevision(t *testing.T) {
	record := recordSaying(2, "# The **plan's** own\n\n1. Go", func() string { return "**Mend** `a_b.go`" })
	record.Status, record.Revisions[1].Review.State, record.Revisions[1].Plan = "cancelled", planmode.ReviewCancelled, "# Unapproved"
	pr := pullRequestOf(t, record)
	for _, want := range []string{"was cancelled", "Revision 2, whose steps are those above, was **not approved**", "as approved in revision 1", ":** Mend `a_b.go`\n"} {
		if !strings.Contains(pr.Body, want) {
			t.Errorf("no %q in:\n%s", want, pr.Body)
		}
	}
	if pr.Title != "The plan's own" || strings.Contains(pr.Body, "Unapproved") {
		t.Errorf("it is %q:\n%s", pr.Title, pr.Body)
	}
}
