package termtext

import (
	"errors"
	"flag"
	"html"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain makes the random output the same on every run.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

func TestHTML(t *testing.T) {
	for name, test := range map[string]struct{ output, want string }{
		"text stays text":     {"<b>&\n", "&lt;b&gt;&amp;\n"},
		"a colour":            {"\x1b[31mFAIL\x1b[0m x", `<span class="t-red">FAIL</span> x`},
		"bold and bright":     {"\x1b[1;92mok\x1b[22m!\x1b[m", `<span class="t-green t-bold">ok</span><span class="t-green">!</span>`},
		"one of 256":          {"\x1b[38;5;196mx\x1b[39my", `<span class="t-red">x</span>y`},
		"an exact one":        {"\x1b[38;2;0;0;255;1mx", `<span class="t-blue t-bold">x</span>`},
		"a ground":            {"\x1b[30;42m PASS \x1b[49;39m", `<span class="t-green t-bold"> PASS </span>`},
		"nothing is hidden":   {"\x1b[8;37;47msecret", "secret"},
		"a progress bar":      {"a\n 10%\r 50%\r100%\nb", "a\n100%\nb"},
		"one that ends so":    {"10%\r90%\r", "90%"},
		"CRLF":                {"a\r\nb\r\r\n", "a\nb\n"},
		"an erased line":      {"wait\r\x1b[Kdone\x1b[K\n", "done\n"},
		"a redrawn pair":      {"a\nx 1\ny 1\n\x1b[1A\x1b[2K\x1b[1A\x1b[2K\x1b[Gx 2\ny 2\n", "a\nx 2\ny 2\n"},
		"a long way up":       {"a\nb\n\x1b[2Ac\n", "a\nb\nc\n"},
		"up and down again":   {"a\nb\n\x1b[1A\x1b[2K\rERROR\r\x1b[1Bc\n\x1b[A\x1b[Bd", "a\nERROR\nc\nd"},
		"up past a line":      {"a\nb\n\x1b[A\x1b[Ac", "a\nb\nc"},
		"a title with lines":  {"\x1b]0;a\nb\a", `<span class="unseen" dir="ltr">U+001B</span>]0;a` + "\nb"},
		"a spinner":           {"a\n\b|\b/\b-", "a\n-"},
		"a link and a cursor": {"\x1b[?25l\x1b]8;;http://x\x1b\\here\x1b]8;;\a\x1b(B", "here"},
		"an endless title":    {"\x1b]0;a\nb", `<span class="unseen" dir="ltr">U+001B</span>]0;a` + "\nb"},
		"other controls":      {"a\u202eb", `a<span class="unseen" dir="ltr">U+202E</span>b`},
	} {
		if got := HTML(test.output); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestASequenceOfAnyLengthIsSurvived(t *testing.T) {
	for _, output := range []string{"\x1b[" + strings.Repeat("1;", 500) + "mend", "\x1b]" + strings.Repeat("x", 3*maxSequence) + "end"} {
		if got := HTML(output); !strings.Contains(got, "end") {
			t.Errorf("%.20q… gives %.80q", output, got)
		}
	}
}

// A page keeps each piece as it was last sent, and is sent only those that Write names.
func TestPiecesCutAnywhereShowTheSame(t *testing.T) {
	tags := regexp.MustCompile(`<.*?>`)
	parts := []string{"a", "bc", "\n", "\r", "\b", "\x1b[31m", "\x1b[0m", "\x1b[2K", "\x1b[K", "\x1b[A", "\x1b[B", "\x1b[G"}
	rapid.Check(t, func(t *rapid.T) {
		output := strings.Join(rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "parts"), "")
		var screen Screen
		var page []string
		for rest := output; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "cut")
			for _, i := range screen.Write(rest[:n]) {
				page[i] = screen.HTML(i)
			}
			page, rest = append(page, screen.HTML(len(page))), rest[n:]
		}
		text := func(markup string) string { return html.UnescapeString(tags.ReplaceAllString(markup, "")) }
		if got, want := text(strings.Join(page, "")), text(HTML(output)); got != want {
			t.Fatalf("%q shows as %q in pieces, and as %q whole", output, got, want)
		}
	})
}

func FuzzHTML(f *testing.F) {
	f.Add("\x1b[38;5m<\x1b[48:2::1:2:3m\x1bP\x1b")
	allowed := regexp.MustCompile(`</span>|<span class="[a-z -]+"( dir="ltr")?>`)
	f.Fuzz(func(t *testing.T, output string) {
		if got := allowed.ReplaceAllString(HTML(output), ""); strings.ContainsAny(got, "<>\x1b") {
			t.Errorf("%q gives %q", output, got)
		}
	})
}
