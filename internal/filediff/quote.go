package filediff

import (
	"strings"

	"planroom/planmode"
)

// quote returns prefix and a [planmode.ChangedFile]'s path as one name in a
// patch's header. It quotes what git would, and also a name with a space, which
// git would otherwise have to guess the end of.
func quote(prefix, path string) string {
	name := prefix + planmode.RawPath(path)
	if !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' }) {
		return name
	}
	return planmode.QuotePath(name)
}
