package planmode_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"planroom/planmode"
)

// selects comments on an occurrence of quote in the block that holds a range, as a page does.
func (w *world) selects(at planmode.Range, quote string, occurrence int) (planmode.Outcome, error) {
	c := planmode.AddComment{PlanNumber: 1, Revision: w.state.Plan.Revision, Quote: quote, Occurrence: occurrence, Text: "Why?"}
	for _, block := range split(w.state.Plan.Text) {
		if block.Start <= at.Start {
			c.Source = block
		}
	}
	return w.do("owner", c)
}

func TestOccurrencesAreCountedInWhatIsShown(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text, quote string
		occurrence  int
	}{
		{"Test, test and «test» again.", "test", 2},
		{"See [the docs](https://x.example/docs \"docs\"), and the «docs».", "docs", 2},
		{"1) Wait 1 day, then «1» more.", "1", 2},
		{"- [x] Set x and «x».", "x", 2},
		{"```sh\nsh a\n«sh» b\n```", "sh", 2},
		{"```\nf[i](n)\n- «n»\n```", "n", 2},
		{"Call `f[i](n)` with «n».", "n", 2},
		{"Keep api_docs, `i*d` and the «id».", "id", 1},
		{"Copy **all** rows, then «all\n_rows»_.", "all rows", 2},
		{"R&amp;D needs an «amp».", "amp", 1},
		{"| a | b |\n|---|---|\n| - | «-» |", "-", 2},
		{"Use 2 * 3, not «2 * 3».", "2 * 3", 2},
		{"Write [a](b), and «[a](b)».", "[a](b)", 2},
		{"迁移订单，再«迁移»用户。", "迁移", 2},
		{"a«aa»", "aa", 2},
	} {
		w := newWorld()
		text, want := unmark(c.text)
		w.submit(text)
		if got := must(w.selects(want, c.quote, c.occurrence)).Comment.Anchor; got.Quote != want || got.Occurrence != c.occurrence {
			t.Errorf("%q: got %+v, want %+v", c.text, got, want)
		}
	}
}

func TestASelectionKeepsItsOccurrence(t *testing.T) {
	t.Parallel()
	const (
		head  = "| Table | Copy | Owner |\n|---|---|---|\n"
		rows  = head + "| orders | yes | Ana |\n| users | «yes» | Ana |\n| logs | yes | Ana |"
		prose = "Back up the cluster, drain the «cluster» slowly, and delete the cluster tonight."
	)
	for name, c := range map[string]struct{ before, after string }{
		"moved":          {prose, "Intro.\n\n" + prose},
		"one more":       {prose, "Label the cluster. " + prose},
		"one fewer":      {prose, "Drain the «cluster» slowly, and delete the cluster tonight."},
		"rewrapped":      {prose, "Back up the cluster, drain the\n«cluster» gently, and delete\nthe cluster tonight."},
		"reordered":      {prose, "Drain the «cluster» slowly, back up the cluster, and delete the cluster tonight."},
		"its own went":   {prose, "Back up the cluster, and delete the cluster tonight."},
		"row before":     {rows, head + "| orders | yes | Ana |\n| carts | yes | Ana |\n| users | «yes» | Ana |\n| logs | yes | Ana |"},
		"rows sorted":    {rows, head + "| logs | yes | Ana |\n| orders | yes | Ana |\n| users | «yes» | Ana |"},
		"row edited":     {rows, head + "| users | «yes» | Ben |\n| logs | yes | Ana |"},
		"column added":   {rows, "| Table | Rows | Copy | Owner |\n|-|-|-|-|\n| orders | 9 | yes | Ana |\n| users | 4 | «yes» | Ana |\n| logs | 1 | yes | Ana |"},
		"its row went":   {rows, head + "| orders | yes | Ana |\n| logs | yes | Ana |"},
		"its row is new": {rows, head + "| orders | yes | Ana |\n| carts | yes | Ana |"},
		"its cell went":  {rows, strings.Replace(rows, "«yes»", "no", 1)},
		"same lines":     {"```\nsleep 1\n«sleep» 1\nsleep 1\n```", "```\nmake\nsleep 1\n«sleep» 1\nsleep 1\n```"},
		"code edited":    {"```\nssh web restart\nssh db «restart»\n```", "```\nssh mail restart\nssh web restart\nssh -t db «restart»\n```"},
	} {
		w := newWorld()
		before, at := unmark(c.before)
		after, want := unmark(c.after)
		quote := before[at.Start:at.End]
		w.submit(before)
		must(w.selects(at, quote, 2))
		for _, lead := range []string{"", "Read this first.\n\n"} {
			w.submit(lead + after)
			got := w.state.Plan.Comments[0].Anchor
			if want == (planmode.Range{}) {
				if !got.Outdated {
					t.Errorf("%s: got %+v, want it outdated", name, got)
				}
			} else if got.Quote.Start != len(lead)+want.Start || got.Occurrence != 1+strings.Count(after[:want.Start], quote) {
				t.Errorf("%s: got %+v, want %+v", name, got, want)
			}
		}
	}
}

func TestAQuoteAlwaysLiesOnItsWordsWithinItsSource(t *testing.T) {
	t.Parallel()
	pieces := []string{"go", "go", " go ", "run ", "é", "\n", "\n\n", "\r\n", "\n1. ", "\n- ", "\n> ", "\n```\n", "|", "\n|-|-|\n", "`", "**", "&amp;", "](", ")", "\\"}
	random := rand.New(rand.NewPCG(1, 2))
	followed := 0
	for range 150 {
		parts := []string{"go "}
		for range 20 {
			parts = append(parts, pieces[random.IntN(len(pieces))])
		}
		w := newWorld()
		w.submit(strings.Join(parts, ""))
		for occurrence := range 3 {
			at := random.IntN(len(w.state.Plan.Text))
			if _, err := w.selects(planmode.Range{Start: at}, "go", occurrence+1); err != nil && planmode.CodeOf(err) != planmode.CodeInvalid {
				t.Fatal(err)
			}
		}
		for range 3 {
			parts[1+random.IntN(20)] = pieces[random.IntN(len(pieces))]
			w.submit(strings.Join(parts, ""))
			for _, c := range w.state.Plan.Comments {
				a, text := c.Anchor, w.state.Plan.Text
				if a.Occurrence == 0 {
					continue
				}
				if followed++; text[a.Quote.Start:a.Quote.End] != "go" || a.Quote.Start < a.Source.Start || a.Quote.End > a.Source.End {
					t.Fatalf("%+v in %q", a, text)
				}
			}
		}
	}
	if followed < 200 {
		t.Errorf("only %d selections were followed", followed)
	}
}

// BenchmarkFollowSelections edits a table in which the most comments each select a cell that every row has.
func BenchmarkFollowSelections(b *testing.B) {
	plan := func(first int) string {
		text := "| Table | Copy |\n|---|---|\n"
		for i := range 900 {
			text += fmt.Sprintf("| %d of the tables that hold orders | yes |\n", first+i)
		}
		return text
	}
	w := newWorld()
	w.submit(plan(0))
	for i := range planmode.MaxComments {
		must(w.selects(planmode.Range{}, "yes", 800+i))
	}
	for i := 1; b.Loop(); i++ {
		w.submit(plan(i % 2))
	}
}
