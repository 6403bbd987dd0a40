package views

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"planroom/internal/diffhtml"
	"planroom/planmode"
)

// lineKey names a line by its file, its place and its text, so that nothing
// meant for it lands on other text which has since taken its number.
func lineKey(place planmode.DiffLine, quote string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %t %s", place.Line, place.Deleted, quote))
	return fileAnchor(place.Path) + "-" + hex.EncodeToString(sum[:6])
}

// isInFile reports whether a key is that of a line in the file with an anchor.
func isInFile(key, anchor string) bool { return strings.HasPrefix(key, anchor+"-") }

// locate returns a line's place and text as a comment on it records them.
func locate(path string, line planmode.Line) (planmode.DiffLine, string) {
	return planmode.DiffLine{Path: path, Line: cmp.Or(line.New, line.Old), Deleted: line.New == 0}, line.Quote()
}

// FindLine returns the place and the text of the line that a form of the page of changed files names.
func FindLine(diff planmode.Diff, key string) (place planmode.DiffLine, quote string, ok bool) {
	for _, file := range diff.Files {
		if !isInFile(key, fileAnchor(file.Path)) {
			continue
		}
		for line := range diffhtml.Lines(file) {
			if place, quote := locate(file.Path, line); lineKey(place, quote) == key {
				return place, quote, true
			}
		}
	}
	return place, "", false
}

// HasFile reports whether a diff has the file with an anchor.
func HasFile(diff planmode.Diff, anchor string) bool {
	return slices.ContainsFunc(diff.Files, func(f planmode.FileChange) bool { return fileAnchor(f.Path) == anchor })
}
