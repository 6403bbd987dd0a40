package workspace

import (
	"encoding/hex"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"planroom/planmode"
)

// obstacle is what keeps a path from being put back. A refusal is about the greatest that was met.
type obstacle int

const (
	noObstacle obstacle = iota
	readOnly
	edited
	editedBetween
	movedIn
	unsaved
)

func (o obstacle) reason() string {
	return [...]string{
		readOnly:      "The agent may not write in the folders of these files.",
		edited:        "These are no longer as the step left them, and undoing it would lose what was done since.",
		editedBetween: "These were changed between two attempts at the step, and undoing it would lose that.",
		movedIn:       "The step did not make these: it moved them here from somewhere that snapshots do not cover.",
		unsaved:       "There is no exact copy of these. They are too large, could not be read, or are stored by git in another form.",
	}[o]
}

// survey looks at every path before any is changed.
func (u *undoing) survey() *Refusal {
	var refusal *Refusal
	var greatest obstacle
	u.changed = false
	for _, name := range u.paths {
		switch o := u.obstacleAt(name); {
		case o > greatest:
			greatest, refusal = o, &Refusal{Reason: o.reason(), Paths: []string{planmode.ListedPath(name)}}
		case o == greatest && o != noObstacle:
			refusal.Paths = append(refusal.Paths, planmode.ListedPath(name))
		}
	}
	return refusal
}

func (u *undoing) obstacleAt(name string) obstacle {
	m := u.moves[name]
	if m.Obstacle != noObstacle {
		return m.Obstacle
	}
	now, err := u.look(name)
	if err != nil {
		return edited
	}
	if u.resumed {
		_ = u.root.Remove(u.spareFor(name)) // a crash may have left one
	}
	if now != m.After {
		if !u.mayBe(m, now) {
			return edited
		}
		if u.changed = u.changed || u.resumed; now == m.Before {
			return noObstacle
		}
	}
	if m.rewrites() {
		if _, saved := u.content(m.Before); !saved {
			return unsaved
		}
	}
	if now.isFolder() && m.Before.isFile() && !u.holdsOnlyMoves(name) {
		return edited
	}
	if _, mended := u.moves[path.Dir(name)]; !mended && !isWritable(filepath.Join(u.folder, path.Dir(name))) {
		return readOnly
	}
	return noObstacle
}

// mayBe reports whether the undo can go on with a path that is not as the move left it.
func (u *undoing) mayBe(m move, now version) bool {
	if !u.resumed {
		// Programs make and remove folders as they need them.
		return now == m.Before && !m.Before.isFile() && !m.After.isFile()
	}
	return now == m.Before || !now.Exists && m.clears() || now.isFolder() && (m.Before.isFolder() || m.After.isFolder())
}

// look returns what is at a path now, and follows no link on the way. Below a path
// of the trail that is no folder there is nothing. Below any other, it is an error.
func (u *undoing) look(name string) (version, error) {
	if above := path.Dir(name); above != "." {
		v, err := u.look(above)
		if _, onTrail := u.moves[above]; err == nil && !v.isFolder() && !onTrail {
			err = errors.New("its folder is gone")
		}
		if err != nil || !v.isFolder() {
			return version{}, err
		}
	}
	info, err := u.root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return version{}, nil
	}
	if err != nil {
		return version{}, err
	}
	e := entry{Path: name, Stat: basicStat(info)}
	switch {
	case e.Stat.is(typeLink):
		var target string
		target, err = u.root.Readlink(name)
		e.ID = u.format.idOf([]byte(target))
	case e.Stat.is(typeFile):
		h := u.format.hasher(e.Stat.Size)
		err = copyFile(h, u.root, &e)
		e.ID = string(h.Sum(nil))
	}
	return e.version(), err
}

// content returns a version's bytes, if the store has them.
func (u *undoing) content(v version) ([]byte, bool) {
	id, err := hex.DecodeString(v.ID)
	content, found := u.blobs.read(string(id), v.Size)
	return content, err == nil && found && int64(len(content)) == v.Size
}

// holdsOnlyMoves reports whether reversing the trail will leave a folder empty.
func (u *undoing) holdsOnlyMoves(folder string) bool {
	items, err := list(filepath.Join(u.folder, folder))
	return err == nil && !slices.ContainsFunc(items, func(it item) bool {
		name := folder + "/" + it.name
		return !u.moves[name].After.Exists || it.stat.is(typeFolder) && !u.holdsOnlyMoves(name)
	})
}
