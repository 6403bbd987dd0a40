package planmode

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// ListedPath spells a file's path as a [ChangedFile] has it: plainly, unless JSON
// could not carry it or it would be taken for a quoted one.
func ListedPath(raw string) string {
	if utf8.ValidString(raw) && !strings.HasPrefix(raw, `"`) {
		return raw
	}
	return QuotePath(raw)
}

// RawPath undoes [ListedPath].
func RawPath(listed string) string {
	// Go's escapes include all of git's.
	if raw, err := strconv.Unquote(listed); err == nil && listed[0] == '"' {
		return raw
	}
	return listed
}

// QuotePath quotes a path as git does.
func QuotePath(raw string) string {
	const special, letters = "\a\b\t\n\v\f\r\"\\", `abtnvfr"\`
	quoted := []byte{'"'}
	for _, b := range []byte(raw) {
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
