package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"
)

// replacedName is the folder, beside those of the sessions, for what undos have removed or replaced.
// A person's edits may be in it, so only age removes anything from it.
const replacedName = "replaced"

func (s Store) replacedDir(session, name string) string {
	return filepath.Join(s.Dir, replacedName, session+"-"+name)
}

// keepReplaced copies the files whose content the undo will remove.
func (u *undoing) keepReplaced() error {
	now := time.Now()
	if err := errors.Join(os.MkdirAll(u.replaced, 0o700), os.Chtimes(u.replaced, now, now)); err != nil {
		return err
	}
	to, err := os.OpenRoot(u.replaced)
	if err != nil {
		return err
	}
	defer func() { _ = to.Close() }()
	for _, name := range u.paths {
		m := u.moves[name]
		if !m.After.isFile() || !m.clears() && !m.rewrites() {
			continue
		}
		// Anything else has been put back already, and was copied before that.
		now, err := u.look(name)
		if err == nil && now == m.After {
			err = u.copyTo(to, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *undoing) copyTo(to *os.Root, name string) error {
	info, err := u.root.Lstat(name)
	if err = errors.Join(err, to.MkdirAll(path.Dir(name), 0o700), to.RemoveAll(name)); err != nil {
		return err
	}
	if info.Mode().Type() == fs.ModeSymlink {
		target, err := u.root.Readlink(name)
		if err != nil {
			return err
		}
		return to.Symlink(target, name)
	}
	f, err := to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	return errors.Join(copyFile(f, u.root, &entry{Path: name, Stat: basicStat(info)}), f.Sync(), f.Close())
}

// sweepReplaced removes what has been kept for [KeepFor].
func (s Store) sweepReplaced(now time.Time) {
	if s.checkOwner() != nil {
		return
	}
	dir := filepath.Join(s.Dir, replacedName)
	undos, _ := os.ReadDir(dir) // there may be none
	for _, undo := range undos {
		if info, err := undo.Info(); err == nil && now.Sub(info.ModTime()) > KeepFor {
			_ = os.RemoveAll(filepath.Join(dir, undo.Name())) // or the next sweep does
		}
	}
}
