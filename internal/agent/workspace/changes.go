package workspace

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"planroom/planmode"
)

// change is one file's two versions, either of which may be nil. They are copies, which the diff may amend.
type change struct {
	old, new *entry
	// sections are git's account of it: one, or two if a file became a link or the reverse.
	sections []section
}

func (c *change) path() string { return cmp.Or(c.new, c.old).Path }

func (c *change) sides() []*entry {
	return slices.DeleteFunc([]*entry{c.old, c.new}, func(e *entry) bool { return e == nil })
}

// isKept reports whether git has the exact bytes of each version.
func (c *change) isKept() bool {
	return !slices.ContainsFunc(c.sides(), func(e *entry) bool { return e.Holding != kept })
}

// isSame reports whether two entries have the same content and mode. It compares sizes as well as
// ids, since a borrowed id may be that of the file with other line endings.
func isSame(a, b *entry) bool {
	sameSize := a.Stat.Size == b.Stat.Size || a.Holding == opaque
	return a.ID == b.ID && sameSize && a.Stat.gitMode() == b.Stat.gitMode()
}

// pairUp returns the paths whose files may differ, in order. after is the successor of before.
func pairUp(before, after *manifest) []*change {
	copyOf := func(e *entry) *entry {
		if !e.isFile() {
			return nil
		}
		return new(*e)
	}
	var changes []*change
	for path := range after.differs {
		was, now := copyOf(before.entries[path]), copyOf(after.entries[path])
		if (was == nil) != (now == nil) || was != nil && !isSame(was, now) {
			changes = append(changes, &change{old: was, new: now})
		}
	}
	slices.SortFunc(changes, func(a, b *change) int { return strings.Compare(a.path(), b.path()) })
	return changes
}

// checkCount refuses changes that are sure to be too many, however many turn out to be renames or mere touches.
func checkCount(changes []*change) error {
	var added, deleted, resized int
	for _, c := range changes {
		switch {
		case c.old == nil:
			added++
		case c.new == nil:
			deleted++
		case c.old.Stat.Size != c.new.Stat.Size:
			resized++
		}
	}
	return checkFiles(max(added, deleted) + resized)
}

func checkFiles(n int) error {
	if n > planmode.MaxAttemptFiles {
		return fmt.Errorf("more than %s files changed", thousands(planmode.MaxAttemptFiles))
	}
	return nil
}

// checkReadable refuses a folder that can be read in only one of the snapshots, whose files would seem to come or go.
func checkReadable(changes []*change, before, after *manifest) error {
	for _, c := range changes {
		was, now := before.entries[c.path()], after.entries[c.path()]
		if was != nil && now != nil && was.Stat.is(typeFolder) && now.Stat.is(typeFolder) && was.Holding != now.Holding {
			return fmt.Errorf("the folder %.200q could not be read", c.path())
		}
	}
	return nil
}

// diff compares two manifests. Borrowed blobs are sought among the objects of lenders.
func (j *job) diff(before, after *manifest, lenders []string) (Changes, error) {
	changes := pairUp(before, after)
	if err := checkReadable(changes, before, after); err != nil {
		return Changes{}, err
	}
	if len(changes) == 0 {
		return Changes{Trail: j.trail(before, after, nil)}, nil
	}
	private, err := openObjects(j.git, j.home, before.Format)
	if err != nil {
		return Changes{}, err
	}
	slices.Sort(lenders)
	blobs, out := &reader{objects: private, ctx: j.ctx, lenders: slices.Compact(lenders)}, private.writer(j.ctx)
	defer blobs.stop()
	defer out.stop()

	if err := j.copyBorrowed(changes, blobs, out); err != nil {
		return Changes{}, err
	}
	trail := j.trail(before, after, changes)
	changes = slices.DeleteFunc(changes, func(c *change) bool { return c.old != nil && c.new != nil && isSame(c.old, c.new) })
	changes = joinMoved(changes)
	if changes, err = j.patch(changes, out); err != nil {
		return Changes{}, err
	}
	if err := checkFiles(len(changes)); err != nil {
		return Changes{}, err
	}
	files, err := report(changes, blobs, namesakes(changes, after))
	if err := cmp.Or(j.ctx.Err(), err); err != nil {
		return Changes{}, err
	}
	return Changes{Files: files, Trail: trail}, nil
}

// joinMoved finds the renames that git cannot, of files whose content it does not have.
func joinMoved(changes []*change) []*change {
	gone := map[string][]*change{}
	for _, c := range changes {
		if c.new == nil && c.old.Holding != kept && c.old.Holding != opaque {
			gone[c.old.ID] = append(gone[c.old.ID], c)
		}
	}
	for _, c := range changes {
		if c.old != nil || c.new == nil {
			continue
		}
		if same := gone[c.new.ID]; len(same) > 0 && isSame(same[0].old, c.new) {
			c.old, same[0].old, gone[c.new.ID] = same[0].old, nil, same[1:]
		}
	}
	return withoutEmptied(changes)
}

// withoutEmptied drops the deletions that became one half of a rename.
func withoutEmptied(changes []*change) []*change {
	return slices.DeleteFunc(changes, func(c *change) bool { return c.old == nil && c.new == nil })
}

// namesakes counts, for the base name of each change, the files that have it or were deleted with it.
func namesakes(changes []*change, after *manifest) map[string]int {
	counts := map[string]int{}
	for _, c := range changes {
		counts[path.Base(c.path())] += 0
		if c.new == nil {
			counts[path.Base(c.path())]++
		}
	}
	for name, e := range after.entries {
		if n, wanted := counts[path.Base(name)]; wanted && e.isFile() {
			counts[path.Base(name)] = n + 1
		}
	}
	return counts
}
