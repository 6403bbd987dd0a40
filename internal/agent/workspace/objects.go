package workspace

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strings"

	"planroom/planmode"
)

// format names the hash of a repository's objects.
type format string

const (
	formatSHA1   format = "sha1"
	formatSHA256 format = "sha256"
)

func (f format) size() int {
	if f == formatSHA256 {
		return sha256.Size
	}
	return sha1.Size
}

// hasher returns a hash that gives a blob's id once it has been written size bytes.
func (f format) hasher(size int64) hash.Hash {
	h := sha1.New()
	if f == formatSHA256 {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", size)
	return h
}

// idOf returns a blob's id, as raw bytes.
func (f format) idOf(content []byte) string {
	h := f.hasher(int64(len(content)))
	h.Write(content)
	return string(h.Sum(nil))
}

// objects is a session's private git directory. It has no work tree, index or
// refs, and so no lock files. Nor does it name the user's objects as alternates,
// since git touches an alternate's copy of whatever it is asked to write.
type objects struct {
	git    git
	dir    string
	format format
}

// openObjects creates the directory, or mends what a killed git left in it. The caller holds the session's lock.
func openObjects(g git, home string, f format) (objects, error) {
	o := objects{g, filepath.Join(home, "git-"+string(f)), f}
	config := "[core]\nbare = true\ncompression = 1\nbigFileThreshold = 1m\n[fastimport]\nunpackLimit = 0\n"
	if f != formatSHA1 {
		config += "[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = " + string(f) + "\n"
	}
	packs := filepath.Join(o.dir, "objects", "pack")
	err := errors.Join(os.MkdirAll(packs, 0o700), os.MkdirAll(filepath.Join(o.dir, "refs"), 0o700))
	for name, text := range map[string]string{"HEAD": "ref: refs/heads/none\n", "config": config} {
		if path := filepath.Join(o.dir, name); readText(path) != text {
			err = errors.Join(err, os.WriteFile(path, []byte(text), 0o600))
		}
	}
	if err != nil {
		return objects{}, because("the snapshot cannot be saved", err)
	}
	// A .keep file that was left behind would stop the same pack from being written again.
	left, _ := os.ReadDir(packs)
	for _, f := range left {
		if strings.HasPrefix(f.Name(), "tmp_") || strings.HasSuffix(f.Name(), ".keep") {
			_ = os.Remove(filepath.Join(packs, f.Name())) // git reports it if it is in the way
		}
	}
	return o, nil
}

// start runs git with no settings or attributes but those of the private directory.
func (o objects) start(ctx context.Context, env []string, args ...string) (*process, error) {
	return start(o.git.command(ctx, o.dir, append(env, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1"), args...))
}

// writer adds objects, as one pack that appears whole or not at all. Git starts with the first of them.
type writer struct {
	objects
	ctx     context.Context
	process *process
}

func (o objects) writer(ctx context.Context) *writer { return &writer{objects: o, ctx: ctx} }

// send writes to git fast-import.
func (w *writer) send(parts ...[]byte) (err error) {
	if w.process == nil {
		if w.process, err = w.start(w.ctx, nil, "fast-import", "--quiet", "--done", "--depth=0"); err != nil {
			return err
		}
	}
	for _, part := range parts {
		if _, err := w.process.in.Write(part); err != nil {
			_, err = w.process.finish() // which has git's reason
			return err
		}
	}
	return nil
}

func (w *writer) add(content []byte) error {
	return w.send(fmt.Appendf(nil, "blob\ndata %d\n", len(content)), content)
}

// finish stores what was sent, and returns git's answers.
func (w *writer) finish() (string, error) {
	if w.process == nil {
		return "", nil
	}
	if err := w.send([]byte("done\n")); err != nil {
		return "", err
	}
	return w.process.finish()
}

func (w *writer) stop() { w.process.stop() }

// reader fetches blobs, from the private directory or from those of lenders.
type reader struct {
	objects
	ctx     context.Context
	lenders []string
	process *process
}

// read returns false if the blob is missing, damaged or over the limit.
func (r *reader) read(id string, limit int64) ([]byte, bool) {
	content, err := r.request(id, limit)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		// Git has died of a damaged object, or is about to send too much.
		r.stop()
	}
	// Git does not check that an object is what its name says, and a step can write the lenders'.
	return content, err == nil && r.format.idOf(content) == id
}

func (r *reader) request(id string, limit int64) (content []byte, err error) {
	if r.process == nil {
		var quoted []string
		for _, dir := range r.lenders {
			quoted = append(quoted, planmode.QuotePath(dir))
		}
		env := []string{"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strings.Join(quoted, string(filepath.ListSeparator))}
		if r.process, err = r.start(r.ctx, env, "cat-file", "--batch=%(objectsize)"); err != nil {
			return nil, err
		}
	}
	fmt.Fprintf(r.process.in, "%x\n", id)
	if err := r.process.in.Flush(); err != nil {
		return nil, err
	}
	header, err := r.process.out.ReadString('\n')
	if strings.HasSuffix(header, " missing\n") {
		return nil, os.ErrNotExist
	}
	var size int64
	if _, scanErr := fmt.Sscanf(header, "%d\n", &size); err != nil || scanErr != nil || size > limit {
		return nil, fmt.Errorf("git answered %q", header)
	}
	content = make([]byte, size+1) // a line feed follows it
	_, err = io.ReadFull(r.process.out, content)
	return content[:size], err
}

func (r *reader) stop() {
	r.process.stop()
	r.process = nil
}
