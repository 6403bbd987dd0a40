// Package settings puts Planroom's hooks or its MCP server into an agent's settings
// files, and takes them out again. It changes nothing else in a file, comments included,
// and puts no token in one. It leaves alone a file that is invalid, read-only or too large.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"planroom/internal/textfile"
)

// maxSize is that of the largest settings file, in bytes.
const maxSize = 2 << 20

// file is the text of a settings file, which need not exist.
type file struct {
	// target is the path with links resolved, so that a link stays one.
	target   string
	text     string
	form     textfile.Form
	readOnly bool
}

func leftAsItIs(path string, why error) error {
	return fmt.Errorf("%s was left as it is: %w", path, why)
}

func (f *file) read() error {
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

// marked reports whether the file begins with a byte order mark.
func (f *file) marked() bool { return len(f.form.Encode("")) > 0 }

func (f *file) write(text string) error {
	if f.readOnly {
		return leftAsItIs(f.target, errors.New("it is read-only"))
	}
	err := os.MkdirAll(filepath.Dir(f.target), 0o750)
	if err == nil {
		err = atomic.WriteFile(f.target, bytes.NewReader(f.form.Encode(text))) // keeps the mode
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", f.target, err)
	}
	f.text = text
	return nil
}
