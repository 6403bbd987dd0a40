package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"syscall"
)

// restore reverses each move. Wherever a crash stops it, every file is whole, and
// each path is in a state that [undoing.mayBe] allows, so it can be run again.
func (u *undoing) restore() error {
	for _, pass := range []struct {
		do         func(name string, m move, now version) error
		innerFirst bool
	}{
		{u.openFolder, false}, {u.clear, true}, {u.putBack, false}, {u.closeFolder, true},
	} {
		order := slices.All(u.paths)
		if pass.innerFirst {
			order = slices.Backward(u.paths)
		}
		for _, name := range order {
			// Someone may be at work in the folder, so each path is looked at again just before it is changed.
			now, err := u.look(name)
			if err == nil {
				err = pass.do(name, u.moves[name], now)
			}
			if err != nil {
				return because(fmt.Sprintf("%.200q could not be put back", name), err)
			}
		}
	}
	return nil
}

var errRival = errors.New("it was changed meanwhile")

// did notes a change to the workspace, if it was made.
func (u *undoing) did(err error) error {
	u.changed = u.changed || err == nil
	return err
}

// openFolder lets the other passes write in a folder that the step left read-only.
func (u *undoing) openFolder(name string, _ move, now version) error {
	if !now.isFolder() || now.Mode&0o700 == 0o700 {
		return nil
	}
	return u.did(u.root.Chmod(name, now.Mode|0o700))
}

// clear removes what the step made. A folder stays if it holds anything else, such as ignored files.
func (u *undoing) clear(name string, m move, now version) error {
	switch {
	case !m.clears() || !now.Exists || now == m.Before || now.isFolder() && m.Before.isFolder():
		return nil
	case now != m.After && (!now.isFolder() || !m.After.isFolder()):
		return errRival
	}
	err := u.did(u.root.Remove(name))
	if errors.Is(err, syscall.ENOTEMPTY) && !m.Before.Exists {
		return nil
	}
	return err
}

func (u *undoing) putBack(name string, m move, now version) error {
	switch {
	case !m.Before.Exists || now == m.Before || now.isFolder() && m.Before.isFolder():
		return nil
	case now.Exists && now != m.After:
		return errRival
	case m.Before.isFolder():
		return u.did(u.root.Mkdir(name, 0o700))
	case !m.rewrites():
		return u.did(u.root.Chmod(name, m.Before.Mode))
	}
	content, saved := u.content(m.Before)
	if !saved {
		return errors.New("its copy is gone")
	}
	spare := u.spareFor(name)
	err := u.create(spare, m.Before.Mode, content)
	if err == nil {
		err = u.did(u.root.Rename(spare, name))
	}
	if err != nil {
		_ = u.root.Remove(spare) // it may not have been made
	}
	return err
}

// closeFolder gives a folder its earlier mode, or the step's if it was made by the step and had to stay.
func (u *undoing) closeFolder(name string, m move, now version) error {
	want := m.Before
	if !want.Exists {
		want = m.After
	}
	if !now.isFolder() || !want.isFolder() || now == want {
		return nil
	}
	return u.did(u.root.Chmod(name, want.Mode))
}

func (u *undoing) spareFor(name string) string { return path.Join(path.Dir(name), u.spare) }

// create makes a new file or link. Until a file is whole, only its owner can read it.
func (u *undoing) create(name string, mode fs.FileMode, content []byte) error {
	if mode.Type() == fs.ModeSymlink {
		return u.root.Symlink(string(content), name)
	}
	f, err := u.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	return errors.Join(err, f.Chmod(mode), f.Close())
}
