package workspace

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"planroom/planmode"
)

// MaxShownBytes is the size of the largest file whose content a diff shows.
const MaxShownBytes = 1 << 20

// report puts the changes as a diff lists them. namesakes counts the files that have each base name.
func report(changes []*change, blobs *reader, namesakes map[string]int) ([]planmode.FileChange, error) {
	var files []planmode.FileChange
	for _, c := range changes {
		f := planmode.FileChange{Namesake: namesakes[path.Base(c.path())] > 1}
		f.Path, f.Status, f.Withheld = planmode.ListedPath(c.path()), c.status(), c.withheld(blobs)
		if f.Status == planmode.FileRenamed {
			f.OldPath = planmode.ListedPath(c.old.Path)
		}
		if max(utf8.RuneCountInString(f.Path), utf8.RuneCountInString(f.OldPath)) > planmode.MaxPath {
			return nil, fmt.Errorf("a changed file's path has more than %s characters", thousands(planmode.MaxPath))
		}
		if f.Withheld != planmode.WithheldBinary && f.Withheld != planmode.WithheldUnreadable {
			for _, s := range c.sections {
				f.Additions, f.Deletions = f.Additions+s.additions, f.Deletions+s.deletions
			}
		}
		f.Edits = c.edits(f.Withheld)
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b planmode.FileChange) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

func (c *change) status() planmode.FileStatus {
	switch {
	case c.old == nil:
		return planmode.FileAdded
	case c.new == nil:
		return planmode.FileDeleted
	case c.old.Path != c.new.Path:
		return planmode.FileRenamed
	}
	return planmode.FileModified
}

// withheld says why the content is not shown, if it is not. It loads only content that has no other reason.
func (c *change) withheld(blobs *reader) planmode.Withheld {
	sides, patchBytes := c.sides(), 0
	for _, s := range c.sections {
		patchBytes += s.bytes
	}
	switch {
	case slices.ContainsFunc(sides, func(e *entry) bool { return isSecretName(e.Path) }):
		return planmode.WithheldSecret
	case slices.ContainsFunc(sides, func(e *entry) bool { return e.Stat.Size > MaxShownBytes || e.Holding == hashed }):
		return planmode.WithheldSize
	case !c.isKept():
		return planmode.WithheldUnreadable
	case len(c.sections) == 0, patchBytes > planmode.MaxFilePatch, slices.ContainsFunc(c.sections, func(s section) bool { return s.dropped }):
		return planmode.WithheldSize
	}
	var why planmode.Withheld
	for _, e := range sides {
		switch content, ok := blobs.read(e.ID, MaxShownBytes); {
		case !ok:
			why = planmode.WithheldUnreadable
		case holdsSecret(content):
			return planmode.WithheldSecret
		case bytes.IndexByte(content, 0) >= 0 || !utf8.Valid(content):
			why = planmode.WithheldBinary
		}
	}
	return why
}

func (c *change) edits(withheld planmode.Withheld) []planmode.Edit {
	version := func(e *entry) planmode.Version {
		switch {
		case e == nil:
			return planmode.Version{}
		case withheld == planmode.WithheldSecret:
			return planmode.Version{Mode: e.Stat.gitMode()}
		}
		return planmode.Version{Mode: e.Stat.gitMode(), ID: hex.EncodeToString([]byte(e.ID))}
	}
	from, to := version(c.old), version(c.new)
	switch {
	case withheld != "":
		return []planmode.Edit{{From: from, To: to}}
	case len(c.sections) == 2:
		return []planmode.Edit{{From: from, Hunks: c.sections[0].hunks}, {To: to, Hunks: c.sections[1].hunks}}
	}
	return []planmode.Edit{{From: from, To: to, Hunks: c.sections[0].hunks}}
}
