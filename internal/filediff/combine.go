package filediff

import (
	"cmp"
	"slices"

	"planroom/planmode"
)

// Combine is a [planmode.Combiner]. It follows each file through its renames,
// and leaves out one that ends as it began. Where two edits of a file cannot be
// made one, it keeps both. The result shares hunks with the arguments.
func Combine(earlier, later []planmode.FileChange) []planmode.FileChange {
	lives, sequels := livesOf(earlier), livesOf(later)
	lives = withoutTakenBack(lives, sequels)
	standing := map[string]*life{}
	for _, l := range lives {
		if l.remains {
			standing[l.to] = l
		}
	}
	for _, next := range sequels {
		if l := standing[next.from]; l != nil && next.existed {
			delete(standing, next.from)
			l.extend(next, true)
		} else {
			lives = append(lives, next)
		}
	}
	// A file that another was renamed onto is gone, though no step deleted it.
	for _, next := range sequels {
		if l := standing[next.to]; l != nil && next.renamed() {
			l.remains = false
		}
	}
	return entriesOf(lives)
}

// withoutTakenBack drops the lives that a sequel begins all over again, as after a
// person has put the workspace back and pressed Retry. Only the second try is left on disk.
func withoutTakenBack(lives, sequels []*life) []*life {
	ended := map[string][]*life{}
	for _, l := range lives {
		ended[l.to] = append(ended[l.to], l)
	}
	goesOn, fresh := map[*life]bool{}, map[string][]*life{}
	for _, next := range sequels {
		if i := slices.IndexFunc(ended[next.from], next.follows); i >= 0 {
			goesOn[ended[next.from][i]] = true
		} else {
			fresh[next.from] = append(fresh[next.from], next)
		}
	}
	return slices.DeleteFunc(lives, func(l *life) bool { return !goesOn[l] && slices.ContainsFunc(fresh[l.from], l.beginsAgainIn) })
}

// entriesOf returns one entry for each path at which a life ends, in order.
func entriesOf(lives []*life) []planmode.FileChange {
	var gone, remaining []*life
	for _, l := range lives {
		if l.remains {
			remaining = append(remaining, l)
		} else if l.existed {
			l.to = l.from
			gone = append(gone, l)
		}
	}
	byPath := map[string]*life{}
	// What was deleted from a path comes before what took its place.
	for _, l := range append(gone, remaining...) {
		if first := byPath[l.to]; first != nil {
			first.giveWayTo(l)
		} else {
			byPath[l.to] = l
		}
	}
	var files []planmode.FileChange
	for _, l := range byPath {
		if f, changed := l.entry(); changed {
			files = append(files, f)
		}
	}
	slices.SortFunc(files, func(a, b planmode.FileChange) int { return cmp.Compare(a.Path, b.Path) })
	return files
}
