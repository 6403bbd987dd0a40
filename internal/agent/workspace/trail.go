package workspace

import (
	"encoding/hex"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"planroom/planmode"
)

// Trail is what it takes to reverse some [Changes]. Unlike a diff, it has folders
// and whole modes. It survives JSON, and is good for as long as a [Snapshot] is.
type Trail struct {
	Folder string `json:"folder"`
	Format format `json:"format"`
	// Moves are keyed by [planmode.ListedPath].
	Moves map[string]move `json:"moves,omitempty"`
}

// move is how one path changed.
type move struct {
	Before version `json:"before,omitzero"`
	After  version `json:"after,omitzero"`
	// Obstacle is set if it is already known that the move cannot be reversed.
	Obstacle obstacle `json:"obstacle,omitempty"`
}

// version is what is at a path. The zero version is nothing.
type version struct {
	Exists bool        `json:"exists"`
	Mode   fs.FileMode `json:"mode"`
	// Size and ID are those of a file's content, or of a link's target.
	Size int64  `json:"size,omitempty"`
	ID   string `json:"id,omitempty"`
}

func (v version) isFolder() bool { return v.Mode.IsDir() }
func (v version) isFile() bool   { return v.Exists && !v.isFolder() }

func (e *entry) version() version {
	switch {
	case e == nil || e.Stat.Mode == 0:
		return version{}
	case e.Stat.is(typeFolder):
		return version{Exists: true, Mode: e.Stat.fileMode()}
	}
	return version{Exists: true, Mode: e.Stat.fileMode(), Size: e.Stat.Size, ID: hex.EncodeToString([]byte(e.ID))}
}

// rewrites reports whether reversing the move takes the earlier content, and not just its mode.
func (m move) rewrites() bool {
	before, after := m.Before, m.After
	before.Mode, after.Mode = before.Mode.Type(), after.Mode.Type()
	return m.Before.isFile() && before != after
}

// clears reports whether reversing the move begins by removing what is there. One file replaces another in a single act.
func (m move) clears() bool {
	return m.After.Exists && (!m.Before.Exists || m.Before.isFolder() != m.After.isFolder())
}

// Has reports whether a file of a diff is on the trail.
func (t Trail) Has(file planmode.FileChange) bool {
	_, on := t.Moves[file.Path]
	return on
}

// Then returns the trail of two changes, one after the other.
func (t Trail) Then(next Trail) Trail {
	if len(next.Moves) == 0 {
		return t
	}
	joined := Trail{Folder: next.Folder, Format: next.Format, Moves: map[string]move{}}
	maps.Copy(joined.Moves, t.Moves)
	for path, m := range next.Moves {
		if first, both := t.Moves[path]; both {
			if first.After != m.Before && (first.After.isFile() || m.Before.isFile()) {
				m.Obstacle = editedBetween
			}
			m.Before, m.Obstacle = first.Before, max(first.Obstacle, m.Obstacle)
		}
		if joined.Moves[path] = m; m.Before == m.After && m.Obstacle == noObstacle {
			delete(joined.Moves, path)
		}
	}
	// Neither trail's ids and paths would mean anything in the other's folder.
	if len(t.Moves) > 0 && (t.Folder != next.Folder || t.Format != next.Format) {
		joined.Folder = ""
	}
	return joined
}

// trail compares two manifests. changes are their files, with the ids that were recovered for them.
func (j *job) trail(before, after *manifest, changes []*change) Trail {
	recovered := map[string]*change{}
	for _, c := range changes {
		recovered[c.path()] = c
	}
	t := Trail{Folder: j.folder, Format: before.Format, Moves: map[string]move{}}
	earlier := map[uint64]bool{}
	var arrived []*entry
	for path := range after.differs {
		was, now := before.entries[path], after.entries[path]
		c := recovered[path]
		if c != nil && c.old != nil {
			was = c.old
		}
		if c != nil && c.new != nil {
			now = c.new
		}
		m := move{Before: was.version(), After: now.version()}
		if c != nil && slices.ContainsFunc(c.sides(), func(e *entry) bool { return e.Holding == opaque }) {
			m.Obstacle = unsaved
		} else if m.Before == m.After {
			continue
		}
		t.Moves[planmode.ListedPath(path)] = m
		if m.Before.isFile() {
			earlier[was.Stat.Inode] = true
		}
		if m.After.isFile() {
			arrived = append(arrived, now)
		}
	}
	// A file that is older than the first snapshot, and was not in it, has come from where snapshots do not look.
	// Removing it would lose it, so it bars an undo. This shows only on Linux, for a move within one file
	// system that records when files were made. Otherwise the undo removes the file, and keeps its copy.
	if taken, err := os.Stat(j.manifestPath(before.id)); err == nil {
		for _, e := range arrived {
			if made, known := born(filepath.Join(j.folder, e.Path)); known && made.Before(taken.ModTime()) && !earlier[e.Stat.Inode] {
				m := t.Moves[planmode.ListedPath(e.Path)]
				m.Obstacle = movedIn
				t.Moves[planmode.ListedPath(e.Path)] = m
			}
		}
	}
	return t
}
