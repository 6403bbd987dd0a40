package history

import (
	"slices"
	"testing"
)

func TestASnippetMarksWhatWasWritten(t *testing.T) {
	for word, want := range map[string]string{"strasse": "Straße", "CAFÉ": "cafe\u0301", "api": "ＡＰＩ", "データ": "ﾃﾞｰﾀ", "行": "行", "file": "ﬁle", "none": ""} {
		if got := snippet("İİ Straße cafe\u0301 ＡＰＩのﾃﾞｰﾀ移行 ﬁle", []string{fold(word)}); got.Match != want {
			t.Errorf("%s: got %+v, want %q marked", word, got, want)
		}
	}
}

func TestAPhraseIsFoundAsItReads(t *testing.T) {
	const plan = "1. Drop the\n   **old** `eu` cluster\n2. Set name=\"web\""
	for query, want := range map[string][]string{
		`"DROP  the old eu" cluster`: {},
		`“the **old**”`:              {},
		`name="web" ""`:              {},
		`cluster "old drop" new`:     {"old drop", "new"},
		`“old drop”`:                 {"old drop"},
		`drop "cluster old`:          {"cluster old"},
	} {
		if got := lacking(plan, Query{Text: query}.terms()); !slices.Equal(got, want) {
			t.Errorf("%s: the plan lacks %q, want %q", query, got, want)
		}
	}
}

func TestASnippetLeavesOutMarkdownsMarks(t *testing.T) {
	const plan = "# Tidy\n\nRun `gzip` on **old `app` logs**, in `**/*.log`:\n\n```sh\necho `date`\n```\n\nKeep `today`."
	for word, want := range map[string]string{
		"gzip":         "Tidy Run [gzip] on old app logs, in **/*.log: echo `date` Keep today.",
		"old app logs": "Tidy Run gzip on [old app logs], in **/*.log: echo `date` Keep today.",
		"none":         "[]Tidy Run gzip on old app logs, in **/*.log: echo `date` Keep today.",
		"`gzip`":       "# Tidy Run [`gzip`] on **old `app` logs**, in `**/*.log`: ```sh echo `date` ``` Keep `today`.",
	} {
		s := snippet(plan, []string{word})
		if got := s.Before + "[" + s.Match + "]" + s.After; got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
