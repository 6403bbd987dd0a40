package filediff

import (
	"cmp"
	"slices"

	"planroom/planmode"
)

// life is one file, followed from path to path. A deletion ends it: a file that
// is made at the same path afterwards has a life of its own.
type life struct {
	from, to string
	// existed and remains say whether the file is there before its edits, and after them.
	existed, remains bool
	// edits is empty in a list that has names and counts only.
	edits                []planmode.Edit
	additions, deletions int
	named                planmode.Naming
	withheld             planmode.Withheld
	namesake             bool
}

// livesOf returns a life for each of files, and two for one whose edits go on after a deletion.
func livesOf(files []planmode.FileChange) []*life {
	var lives []*life
	for _, f := range files {
		l := life{
			from: origin(f), to: f.Path, existed: f.Status != planmode.FileAdded, remains: f.Status != planmode.FileDeleted,
			additions: f.Additions, deletions: f.Deletions, named: f.Named, withheld: f.Withheld, namesake: f.Namesake,
		}
		ended, rest := splitAtDeletion(f.Edits)
		if len(ended) > 0 {
			gone := l
			gone.remains, gone.edits = false, slices.Clone(ended)
			if gone.additions, gone.deletions = count(ended...); f.Withheld != "" {
				gone.deletions = f.Deletions
			}
			l.additions, l.deletions = max(l.additions-gone.additions, 0), max(l.deletions-gone.deletions, 0)
			if l.existed = exists(rest[0].From); l.existed {
				gone.from = f.Path
			} else {
				l.from = f.Path
			}
			lives = append(lives, &gone)
		}
		l.edits = slices.Clone(rest)
		lives = append(lives, &l)
	}
	return lives
}

// splitAtDeletion cuts edits after the last one that deletes the file and is followed by another.
func splitAtDeletion(edits []planmode.Edit) (ended, rest []planmode.Edit) {
	for i := len(edits) - 1; i > 0; i-- {
		if !exists(edits[i-1].To) {
			return edits[:i], edits[i:]
		}
	}
	return nil, edits
}

func (l *life) renamed() bool { return l.existed && l.remains && l.from != l.to }

// beginsAgainIn reports whether next starts from the very file that l started from, and ends at the same path.
func (l *life) beginsAgainIn(next *life) bool {
	if len(l.edits) == 0 || len(next.edits) == 0 {
		return false
	}
	first := l.edits[0].From
	return first == next.edits[0].From && (first.ID != "" || !exists(first)) && l.to == next.to
}

// follows reports whether l may carry on from earlier, which ended at the path where l begins.
func (l *life) follows(earlier *life) bool {
	untouched := len(l.edits) > 0 && len(earlier.edits) > 0 && l.edits[0].From == earlier.edits[len(earlier.edits)-1].To
	return earlier.remains && l.existed && (untouched || !earlier.existed || earlier.renamed())
}

// extend adds what happened next. With join, the two edits that meet become one if they can.
func (l *life) extend(next *life, join bool) {
	l.to, l.remains, l.namesake = next.to, next.remains, next.namesake
	l.additions, l.deletions = l.additions+next.additions, l.deletions+next.deletions
	l.named = firstOf(l.named, next.named, planmode.NotNamed, planmode.NamedByStep)
	l.withheld = firstOf(l.withheld, next.withheld, planmode.WithheldSecret)
	if len(l.edits) == 0 || len(next.edits) == 0 {
		l.edits = nil // Some of a file's edits would pass for all of them.
		return
	}
	last := len(l.edits) - 1
	l.edits = append(l.edits, next.edits...)
	if !join {
		return
	}
	if e, ok := compose(l.edits[last], l.edits[last+1], l.withheld != ""); ok {
		l.edits = slices.Replace(l.edits, last, last+2, e)
		if l.withheld == "" {
			l.additions, l.deletions = count(l.edits...)
		}
	}
}

// giveWayTo adds the life of another file that ends at the same path.
func (l *life) giveWayTo(next *life) {
	if next.existed && !l.existed || next.renamed() {
		l.from, l.existed = next.from, true
	}
	l.extend(next, !l.remains && !next.existed)
}

// firstOf returns the first of ranked that a or b is, and otherwise b, or a if b is empty.
func firstOf[T ~string](a, b T, ranked ...T) T {
	for _, v := range ranked {
		if a == v || b == v {
			return v
		}
	}
	return cmp.Or(b, a)
}

// entry returns the life as an entry of a diff, and whether it changed anything.
func (l *life) entry() (planmode.FileChange, bool) {
	f := planmode.FileChange{Namesake: l.namesake, ChangedFile: planmode.ChangedFile{
		Path: l.to, Status: planmode.FileModified,
		Additions: l.additions, Deletions: l.deletions, Named: l.named, Withheld: l.withheld,
	}}
	switch {
	case !l.remains:
		f.Status = planmode.FileDeleted
	case !l.existed:
		f.Status = planmode.FileAdded
	case l.renamed():
		f.Status, f.OldPath = planmode.FileRenamed, l.from
	}
	for i, e := range l.edits {
		// A rename needs an edit to go with, even one that changes nothing else.
		if l.changesNothing(e) && (!l.renamed() || i < len(l.edits)-1) {
			continue
		}
		if l.withheld != "" {
			e.Hunks = nil
		}
		if l.withheld == planmode.WithheldSecret {
			e.From.ID, e.To.ID = "", ""
		}
		f.Edits = append(f.Edits, e)
	}
	return f, len(f.Edits) > 0 || len(l.edits) == 0 || f.Status != planmode.FileModified
}

// changesNothing is false for a withheld edit with no IDs, since nothing shows what it did.
func (l *life) changesNothing(e planmode.Edit) bool {
	return e.From == e.To && len(e.Hunks) == 0 && (l.withheld == "" || e.From.ID != "")
}
