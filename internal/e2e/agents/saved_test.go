//go:build unix

package agents_test

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"planroom/internal/e2e/rig"
	"planroom/internal/markdown"
	"planroom/planmode"
)

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestReviewReadsTheSameStepsHoweverTheFileWasSaved(t *testing.T) {
	const plan = "1. Back up the café\n   ```sh\n   echo one\n   ```\n2. 移行する\n3. Tidy up\n"
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plan) }
	windows := with("\n", "\r\n")
	d := newDesk(t)
	for form, file := range map[string]string{
		"clean":               plan,
		"CRLF":                windows,
		"CR":                  with("\n", "\r"),
		"BOM":                 "\ufeff" + plan,
		"UTF-16LE":            inUTF16(binary.LittleEndian, "\ufeff"+windows),
		"UTF-16BE":            inUTF16(binary.BigEndian, "\ufeff"+plan),
		"tabs":                with("   ", "\t", ". ", ".\t"),
		"brackets":            with(". ", ") "),
		"1. throughout":       with("2.", "1.", "3.", "1."),
		"full-width":          with("1. ", "１．", "2. ", "２．", "3. ", "３．"),
		"full-width brackets": with("1. ", "１）\u3000", "2. ", "２）\u3000", "3. ", "３）\u3000"),
		"a title":             "# Move\n\n" + plan,
		"a plain title":       "Move\n" + plan,
		"front matter":        "\ufeff---\r\nname: Move\r\n---\r\n" + windows,
		"no last line break":  strings.TrimSpace(plan),
	} {
		p, s := d.review(file)
		s.approve("manual")
		if code := p.Wait(); code != 0 {
			t.Fatalf("%s: exit status %d: %s", form, code, p.Stderr())
		}
		var got []string
		for _, step := range s.Now().Plan.Steps {
			got = append(got, step.Title)
			for _, command := range markdown.Commands(step.Body) {
				got = append(got, command.Script)
			}
		}
		if want := "Back up the café|echo one\n|移行する|Tidy up"; strings.Join(got, "|") != want {
			t.Errorf("%s: the steps are %q, want %q", form, got, want)
		}
	}
}

func TestReviewSaysWhyAFileIsNotAPlan(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct{ file, cause string }{
		{"", "is empty"},
		{inUTF16(binary.LittleEndian, "\ufeff\r\n"), "is empty"},
		{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "is binary"},
		{"%PDF-1.7\n1 0 obj\n", "is binary"},
		{"1. a\x00bc\n", "is binary"},
		{inUTF16(binary.LittleEndian, "1. Do it\n"), "UTF-16 without a byte order mark"},
		{"1. Back up the caf\xe9\n", "save it again as UTF-8"},
		{inUTF16(binary.LittleEndian, "\ufeff"+strings.Repeat("字", planmode.MaxPlan+1)), "the limit is 100000 characters"},
		{strings.Repeat("1. Do it\n", 1<<20), "the limit is 100000 characters"},
		{strings.Repeat("> ", 1000) + "Do it", "too deeply"},
	} {
		p := d.Start("review", d.WriteFile("PLAN.md", c.file))
		expectExit(t, p, 2, "")
		rig.Contains(t, p.Stderr(), "PLAN.md: ")
		rig.Contains(t, p.Stderr(), c.cause)
	}
}
