package tools

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"planroom/internal/agent/fspath"
	"planroom/internal/textfile"
)

const (
	// maxFile is the size in bytes of the largest file that the file tools read or change.
	maxFile = 8 << 20
	// maxPath is the most bytes in a path or a pattern.
	maxPath = 4096
)

var errHuge = fmt.Errorf("it is larger than %d MiB; use bash, with head, sed or grep", maxFile>>20)

func pathParameter() parameter {
	return parameter{name: "file_path", kind: "string", description: "The file's path, relative to the workspace or absolute."}
}

// file is a place that the tools may use. It is only ever opened through an
// [os.Root] on dir, so a link that appears later cannot lead outside.
type file struct {
	dir, name string
	plan      bool
}

// locate finds where a path leads, and refuses it if that is out of bounds.
func (e Env) locate(path string) (file, error) {
	if path == "" || len(path) > maxPath || strings.ContainsAny(path, "\x00\r\n") {
		return file{}, errors.New("file_path must be the path of a file, on one line")
	}
	workspace, full := fspath.Resolve(e.Workspace), filepath.Clean(path)
	if !filepath.IsAbs(full) {
		full = filepath.Join(workspace, full)
	}
	if e.PlanFile != "" && full == filepath.Clean(e.PlanFile) {
		return file{dir: filepath.Dir(full), name: filepath.Base(full), plan: true}, nil
	}
	full = fspath.Resolve(full)
	name, err := filepath.Rel(workspace, full)
	if err != nil || !filepath.IsLocal(name) {
		return file{}, fmt.Errorf("%s leads outside the workspace, %s; use a path inside it", path, e.Workspace)
	}
	if e.hidden().holds(full) {
		return file{}, fmt.Errorf("%s is among Planroom's own data, which is closed to tools", path)
	}
	return file{dir: workspace, name: name}, nil
}

// folders is a list of resolved paths.
type folders []string

func (e Env) hidden() (hidden folders) {
	dirs := e.Hidden
	if e.Sandbox != nil {
		dirs = slices.Concat(dirs, e.Sandbox.Hidden())
	}
	for _, dir := range dirs {
		if dir != "" {
			hidden = append(hidden, fspath.Resolve(dir))
		}
	}
	return hidden
}

// holds reports whether a path is in one of the folders. It ignores case, as some file systems do.
func (f folders) holds(path string) bool {
	return slices.ContainsFunc(f, func(dir string) bool { return fspath.Within(strings.ToLower(dir), strings.ToLower(path)) })
}

// is reports whether the file has the given absolute path. It ignores case, as some file systems do.
func (f file) is(path string) bool { return strings.EqualFold(filepath.Join(f.dir, f.name), path) }

// String returns the name to show. It is where links lead, not where they lie.
func (f file) String() string {
	if f.plan {
		return filepath.Join(f.dir, f.name)
	}
	return filepath.ToSlash(f.name)
}

// contents is a text file as it was read.
type contents struct {
	data []byte
	info fs.FileInfo // nil if there is no such file
	text string
	form textfile.Form
}

func (f file) read() (c contents, err error) {
	root, err := os.OpenRoot(f.dir)
	if err == nil {
		defer func() { _ = root.Close() }()
		c, err = readText(root, f.name)
	}
	switch {
	case err == nil:
		return c, nil
	case errors.Is(err, fs.ErrNotExist):
		return c, fmt.Errorf("%s: %w; glob finds files, and write_file creates them", f, fs.ErrNotExist)
	case errors.Is(err, textfile.ErrBinary):
		return c, fmt.Errorf("%s is binary, or is UTF-32 or UTF-16 without a byte order mark; use bash for it", f)
	case errors.Is(err, textfile.ErrEncoding):
		return c, fmt.Errorf("%s is not valid UTF-8 or UTF-16; use bash, with iconv", f)
	}
	return c, fmt.Errorf("%s: %w", f, err)
}

func readText(root *os.Root, name string) (c contents, err error) {
	switch c.info, err = root.Lstat(name); {
	case err != nil:
		return contents{}, err
	case c.info.IsDir():
		return c, errors.New("it is a folder; glob lists its files")
	case !c.info.Mode().IsRegular():
		return c, errors.New("it is not a regular file")
	case c.info.Size() > maxFile:
		return c, errHuge
	}
	// It may have become a FIFO since, which would block an ordinary open.
	opened, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return c, err
	}
	defer func() { _ = opened.Close() }()
	if now, err := opened.Stat(); err != nil || !now.Mode().IsRegular() {
		return c, errors.New("it was replaced while being read; try again")
	}
	if c.data, err = io.ReadAll(io.LimitReader(opened, maxFile+1)); err != nil {
		return c, err
	}
	if len(c.data) > maxFile {
		return c, errHuge
	}
	c.text, c.form, err = textfile.Decode(c.data)
	return c, err
}
