package diffhtml

import (
	"strings"
	"testing"
)

func TestAWholeFileHasEveryLineAsText(t *testing.T) {
	rows, total := new(Renderer).Whole("a.txt", "<b>one</b>\r\n\n"+strings.Repeat("é", maxLineText)+"\nlast")
	if total != 4 || len(rows) != 4 || rows[0].HTML != "&lt;b&gt;one&lt;/b&gt;" || rows[3].New != 4 || rows[3].HTML != "last" {
		t.Fatalf("%d lines, as %v", total, rows)
	}
	if len(rows[2].HTML) != maxLineText || len(rows[2].Notes) != 1 || rows[0].Notes != nil || rows[3].Notes != nil {
		t.Errorf("only the long line should be cut and have a note: %v", rows)
	}
}

func TestAFileTooLargeToColourAtOnceIsColoured(t *testing.T) {
	rows, _ := new(Renderer).Whole("a.go", strings.Repeat("// "+strings.Repeat("word ", 20)+"\n", 400))
	if !strings.Contains(rows[0].HTML, "hl-comment") {
		t.Errorf("its first line is %q", rows[0].HTML)
	}
}

func TestAWholeFilesHTMLIsBounded(t *testing.T) {
	rows, total := new(Renderer).Whole("a.txt", strings.Repeat(strings.Repeat("\x01", 999)+"\n", 500))
	if size := len(rows) * len(rows[0].HTML); total != 500 || size > maxWholeHTML+len(rows[0].HTML) {
		t.Errorf("%d of %d lines come to %d bytes", len(rows), total, size)
	}
}
