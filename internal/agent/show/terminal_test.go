package show

import "testing"

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext, 語\r\n":   "plain\ttext, 語\n",
		"\x1b]0;title\a":       "<U+001B>]0;title<U+0007>",
		"failed\rpassed":       "failed<U+000D>passed",
		"\u009b2J\u202etxt.sh": "<U+009B>2J<U+202E>txt.sh",
		"raw \x9b":             "raw \uFFFD",
	} {
		if got := Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}
