package workspace

import (
	"bytes"
	"context"
	"os"
	"strings"

	"planroom/internal/textfile"
	"planroom/planmode"
)

// Listing is the files that a snapshot of a folder would hold now: nothing that is
// ignored, behind a link, in a .git folder or Planroom's own. It must be closed.
type Listing struct {
	// Folder is the workspace's path, without links.
	Folder  string
	root    *os.Root
	entries map[string]*entry
}

// List walks a folder. It copies nothing and writes nothing, so it needs no session.
func (s Store) List(ctx context.Context, folder string) (*Listing, error) {
	folder, g, err := s.check(folder)
	if err != nil {
		return nil, err
	}
	j := &job{ctx: ctx, store: s, limits: s.Limits.orDefaults(), git: g, folder: folder}
	w, err := j.walk(&manifest{}, false)
	// Settings that git had no time to read count as none, and would leave ignored files in.
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, because("the folder cannot be read", err)
	}
	return &Listing{Folder: folder, root: root, entries: w.found.entries}, nil
}

// Close lets go of the folder.
func (l *Listing) Close() { _ = l.root.Close() } // it was only read

// Paths returns the path of every file. That includes those which [Listing.Text] refuses, so that a
// name for one of them is not taken for another file's.
func (l *Listing) Paths() (paths []string) {
	for path, e := range l.entries {
		if e.isFile() {
			paths = append(paths, path)
		}
	}
	return paths
}

// Text returns a listed file as UTF-8, without a byte order mark and with LF line endings. It refuses
// one that is not a regular file, is not text, looks like a secret or is too large to attach.
func (l *Listing) Text(path string) (string, bool) {
	e := l.entries[path]
	if e == nil || !e.Stat.is(typeFile) || e.Stat.Size > planmode.MaxAttachedFile || isSecretName(path) {
		return "", false
	}
	var content bytes.Buffer
	if copyFile(&content, l.root, e) != nil {
		return "", false
	}
	text, _, err := textfile.Decode(content.Bytes())
	if err != nil || holdsSecret([]byte(text)) { // once decoded, or UTF-16 would hide a key
		return "", false
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), true
}
