// Package settings puts Planroom's hooks into an agent's settings files and
// takes them out again. It changes nothing else in a file.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"planroom/internal/textfile"
)

// maxSize is that of the largest settings file, in bytes.
const maxSize = 2 << 20

// File is a settings file as it was read. It need not exist.
type File struct {
	// target is the path with links resolved, so that a link stays one.
	target   string
	text     string
	form     textfile.Form
	readOnly bool
	root     node
}

// Open reads a settings file. It refuses one that cannot be edited safely.
func Open(path string) (*File, error) {
	f := &File{target: path}
	err := f.read()
	if strings.Trim(f.text, space) == "" {
		f.text = "{}\n"
	}
	if err == nil {
		f.root, err = outline(f.text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s was left as it is: %w", path, err)
	}
	return f, nil
}

func (f *File) read() error {
	if _, err := os.Lstat(f.target); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var err error
	if f.target, err = filepath.EvalSymlinks(f.target); err != nil {
		return fmt.Errorf("it cannot be followed to a file: %w", err)
	}
	switch info, err := os.Stat(f.target); {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Size() > maxSize:
		return fmt.Errorf("it is larger than %d MiB", maxSize>>20)
	default:
		f.readOnly = info.Mode()&0o200 == 0
	}
	data, err := os.ReadFile(f.target)
	if err != nil {
		return err
	}
	if f.text, f.form, err = textfile.Decode(data); err != nil {
		return err
	}
	// Hooks in such a file would never run, and every plan would pass unreviewed.
	if bigEndian := bytes.HasPrefix(data, []byte("\xfe\xff")); bigEndian {
		return errors.New("it is in a form of UTF-16 that no agent loads; save it again as UTF-8")
	}
	return nil
}

// Has reports whether the file holds any of Planroom's hooks, and whether one
// of them runs another command than c.
func (f *File) Has(c Command) (found, differs bool) {
	for h := range ours(f.text, f.root, c) {
		found, differs = true, differs || h.Command != c.String()
	}
	return found, differs
}

// Hindrance says what in the file keeps an agent from running any hook, if anything does.
func (f *File) Hindrance(a Agent) string {
	for _, member := range f.root.items {
		switch {
		case a.Members != nil && !slices.Contains(a.Members, member.key):
			return fmt.Sprintf("has %q, for which %s ignores the whole file", member.key, a.Name)
		case member.key == "disableAllHooks" && member.in(f.text) == "true":
			return "sets disableAllHooks"
		}
	}
	return ""
}

// Add writes the file with Planroom's hooks in it, and reports whether that changed it.
func (f *File) Add(c Command) (bool, error) {
	// Hooks in such a file would never run, and every plan would pass unreviewed.
	if marked := len(f.form.Encode("")) > 0; marked && !c.Agent.ReadsMarks {
		return false, fmt.Errorf("%s was left as it is: it begins with a byte order mark, and %s does not load such a file; "+
			"save it again as UTF-8 without one", f.target, c.Agent.Name)
	}
	return f.save(addHooks(f.text, c))
}

// Remove writes the file without Planroom's hooks, and reports whether that changed it.
func (f *File) Remove(c Command) (bool, error) { return f.save(removeHooks(f.text, c)) }

func (f *File) save(text string, err error) (bool, error) {
	if err != nil || text == f.text {
		return false, err
	}
	if f.readOnly {
		return false, fmt.Errorf("%s was left as it is: it is read-only", f.target)
	}
	root, err := outline(text)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(f.target), 0o750)
	}
	if err == nil {
		err = atomic.WriteFile(f.target, bytes.NewReader(f.form.Encode(text))) // keeps the mode
	}
	if err != nil {
		return false, fmt.Errorf("write %s: %w", f.target, err)
	}
	f.text, f.root = text, root
	return true, nil
}
