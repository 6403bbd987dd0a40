package show

import (
	"fmt"
	"strings"
	"unicode"
)

// Printable spells out whatever a terminal would obey instead of showing:
// escape sequences, other control characters, and changes of writing direction.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&b, "<%U>", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
