package markdown

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"

	"planroom/planmode"
)

// checkHTML fails unless the markup is balanced, has only harmless elements
// and attributes, and leaves no control of direction in its text.
func checkHTML(t testing.TB, markup string) {
	t.Helper()
	elements := strings.Fields("a bdi blockquote br code del details div em h1 h2 h3 h4 h5 h6 hr li ol p pre span strong summary sup table td th tr ul" +
		" svg g path rect text")
	attributes := strings.Fields("aria-label class data-from data-idle data-label data-runs data-step data-to dir href id open rel role tabindex target title value" +
		" aria-hidden d font-size height rx ry stroke-dasharray stroke-width text-anchor viewbox width x y")
	if !utf8.ValidString(markup) || strings.ContainsAny(markup, "\x00\x1b\r\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff") {
		t.Fatalf("an invisible character is left in %q", markup)
	}
	var open []string
	for z := html.NewTokenizer(strings.NewReader(markup)); z.Next() != html.ErrorToken; {
		switch token := z.Token(); token.Type {
		case html.TextToken:
		case html.StartTagToken:
			if !slices.Contains(elements, token.Data) {
				t.Fatalf("element %s in %q", token.Data, markup)
			}
			for _, a := range token.Attr {
				if !slices.Contains(attributes, a.Key) || a.Key == "href" && !safeAddress.MatchString(a.Val) {
					t.Fatalf("attribute %s=%q in %q", a.Key, a.Val, markup)
				}
			}
			if token.Data != "br" && token.Data != "hr" {
				open = append(open, token.Data)
			}
		case html.EndTagToken:
			if len(open) == 0 || open[len(open)-1] != token.Data {
				t.Fatalf("stray </%s> in %q", token.Data, markup)
			}
			open = open[:len(open)-1]
		default:
			t.Fatalf("%v in %q", token, markup)
		}
	}
	if len(open) > 0 {
		t.Fatalf("%v left open in %q", open, markup)
	}
}

var (
	safeAddress = regexp.MustCompile(`^(?i:https?://|mailto:)|^#(?:p|doc-\w+)-place-\d+$`)
	wordPattern = regexp.MustCompile(`[a-z]{2,}`)
	// markupWords are the parts of a source that have letters, and are shown by their effect.
	markupWords = regexp.MustCompile(`&#?\w+;|(?i:<details\s+open(?:="open")?|</?(?:br|details|summary|strong|em|code)\b)`)
)

// shown returns the text that a browser would display.
func shown(markup string) string {
	var text strings.Builder
	for z := html.NewTokenizer(strings.NewReader(markup)); z.Next() != html.ErrorToken; {
		if token := z.Token(); token.Type == html.TextToken {
			text.WriteString(token.Data)
		}
	}
	return text.String()
}

// checkNothingHidden fails if a word of the source is not displayed.
func checkNothingHidden(t testing.TB, source, rendering string) {
	t.Helper()
	text := strings.ToLower(shown(rendering) + strings.Join(captured(` title="(#.*?)"`, rendering), " "))
	for _, word := range wordPattern.FindAllString(markupWords.ReplaceAllString(source, " "), -1) {
		if !strings.Contains(text, word) {
			t.Fatalf("%q is hidden in %q, rendered as %q", word, source, rendering)
		}
	}
}

// checkedSteps returns the steps of a plan that must have some.
func checkedSteps(t testing.TB, plan string) []planmode.ParsedStep {
	t.Helper()
	steps, err := Steps(plan)
	if err != nil {
		t.Fatal(err)
	}
	checkSteps(t, plan, steps)
	return steps
}

// checkWarnings fails unless the warnings are few, short and harmless to print,
// and Runbook's say so whenever a block is in no step.
func checkWarnings(t testing.TB, plan string, steps []planmode.ParsedStep) {
	t.Helper()
	const mostWarnings, longestMessage = 10, 1300
	runbook := RunbookWarnings(plan)
	all := append(Warnings(plan), runbook...)
	if len(all) > mostWarnings {
		t.Fatalf("%d warnings for %q", len(all), plan)
	}
	for _, w := range all {
		if w.Step < 0 || w.Step > len(steps) || !utf8.ValidString(w.Message) || utf8.RuneCountInString(w.Message) > longestMessage ||
			strings.ContainsAny(w.Message, "\x00\x1b\r\n\u202e") {
			t.Fatalf("warning %#v for %q", w, plan)
		}
	}
	idle := len(Commands(plan))
	for _, s := range steps {
		idle -= len(Commands(s.Body))
	}
	warned := slices.ContainsFunc(runbook, func(w planmode.Warning) bool { return strings.Contains(w.Message, "will not run") })
	if idle > 0 && !warned {
		t.Fatalf("%d blocks of %q are in no step and no warning", idle, plan)
	}
}

// checkSteps fails unless the steps have titles and orderly ranges, and only
// commands that the plan has as a whole, in the same order.
func checkSteps(t testing.TB, plan string, steps []planmode.ParsedStep) {
	t.Helper()
	if len(steps) == 0 {
		t.Fatalf("no steps in %q", plan)
	}
	end, commands := 0, Commands(plan)
	for _, s := range steps {
		if s.Start < end || s.End < s.Start || s.End > len(plan) {
			t.Fatalf("range %d-%d after %d in %q", s.Start, s.End, end, plan)
		}
		end = s.End
		if s.Title == "" || strings.Contains(s.Title, "\n") || utf8.RuneCountInString(s.Title) > planmode.MaxTitle {
			t.Fatalf("title %q in %q", s.Title, plan)
		}
		for _, c := range Commands(s.Body) {
			i := slices.IndexFunc(commands, func(seen Command) bool { return sameCommand(seen, c) })
			if i < 0 {
				t.Fatalf("command %q is not in %q", c, plan)
			}
			commands = commands[i+1:]
		}
	}
}
