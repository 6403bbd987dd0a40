package filediff

import (
	"fmt"
	"strconv"
	"strings"
)

// quote returns prefix and a [planmode.ChangedFile]'s path as one name in a
// patch's header. It quotes what git would, and also a name with a space, which
// git would otherwise have to guess the end of.
func quote(prefix, path string) string {
	if strings.HasPrefix(path, `"`) {
		// Go's escapes include all of git's.
		if raw, err := strconv.Unquote(path); err == nil {
			path = raw
		}
	}
	name := prefix + path
	if !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' }) {
		return name
	}
	const special, letters = "\a\b\t\n\v\f\r\"\\", `abtnvfr"\`
	quoted := []byte{'"'}
	for _, c := range []byte(name) {
		switch i := strings.IndexByte(special, c); {
		case i >= 0:
			quoted = append(quoted, '\\', letters[i])
		case c < ' ' || c > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		default:
			quoted = append(quoted, c)
		}
	}
	return string(quoted) + `"`
}
