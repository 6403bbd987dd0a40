package workspace

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// shownPath spells a path as a diff lists it: plainly, unless JSON could not
// carry it or it would be taken for a quoted one.
func shownPath(path string) string {
	if utf8.ValidString(path) && !strings.HasPrefix(path, `"`) {
		return path
	}
	return quote(path)
}

// quote quotes a path as git does.
func quote(path string) string {
	const special, letters = "\a\b\t\n\v\f\r\"\\", `abtnvfr"\`
	quoted := []byte{'"'}
	for _, b := range []byte(path) {
		switch i := strings.IndexByte(special, b); {
		case i >= 0:
			quoted = append(quoted, '\\', letters[i])
		case b < ' ' || b > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		default:
			quoted = append(quoted, b)
		}
	}
	return string(append(quoted, '"'))
}
