package workspace

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"planroom/planmode"
)

const (
	whySecret   = "it looks like a secret"
	whyFiltered = "git would put it through a filter, such as LFS, and the runner runs none"
	whyNested   = "it is another repository"
)

// stage makes the index hold parent and the noted work, and returns what it left out of that work.
func (w *Worktree) stage(ctx context.Context, g guarded, parent string) (omitted []Omission, err error) {
	// This drops whatever a step has staged itself, which may be a secret.
	if _, err := g.run(ctx, "", "read-tree", "-m", "-i", parent); err != nil {
		return nil, err
	}
	found, err := g.changes(ctx)
	if err != nil {
		return nil, err
	}
	noted := w.noted()
	unnoted := func(name string) bool { return !w.Work.All && !noted[name] }
	for _, name := range slices.DeleteFunc(found.nested, func(name string) bool { return !noted[name] }) {
		omitted = append(omitted, omit(name, whyNested))
	}
	written := slices.DeleteFunc(found.written, unnoted)
	filtered, err := g.filtered(ctx, written)
	if err != nil {
		return nil, err
	}
	var kept []string
	for _, name := range written {
		switch {
		case filtered[name]:
			omitted = append(omitted, omit(name, whyFiltered))
		case w.isSecret(name) && !w.isAsAtBase(ctx, g, name):
			omitted = append(omitted, omit(name, whySecret))
		default:
			kept = append(kept, name)
		}
	}
	if _, err := g.run(ctx, terminated(slices.DeleteFunc(found.deleted, unnoted)), "update-index", "--force-remove", "-z", "--stdin"); err != nil {
		return nil, err
	}
	_, err = g.run(ctx, terminated(kept), "update-index", "--add", "--replace", "-z", "--stdin")
	return omitted, err
}

// noted returns the paths of the noted work, from the top of the worktree, and the folders above them.
func (w *Worktree) noted() map[string]bool {
	noted := map[string]bool{}
	for _, listed := range w.Work.Paths {
		for name := path.Join(filepath.ToSlash(w.from.sub), planmode.RawPath(listed)); !noted[name]; name = path.Dir(name) {
			noted[name] = true
		}
	}
	return noted
}

// dirt is how a work tree differs from its index, leaving aside what is ignored.
type dirt struct {
	written, deleted []string
	// nested are the submodules, changed or not, and the other repositories inside it.
	nested []string
}

func (w guarded) changes(ctx context.Context) (d dirt, err error) {
	if _, err := w.run(ctx, "", "update-index", "-q", "--ignore-submodules", "--refresh"); err != nil {
		return d, err
	}
	changed, err := w.list(ctx, "diff-files", "--ignore-submodules", "--name-status", "-z")
	if err != nil {
		return d, err
	}
	for pair := range slices.Chunk(changed, 2) {
		if status, name := pair[0], pair[1]; status == "D" {
			d.deleted = append(d.deleted, name)
		} else {
			d.written = append(d.written, name)
		}
	}
	others, err := w.list(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return d, err
	}
	for _, name := range others {
		if folder, isRepository := strings.CutSuffix(name, "/"); isRepository {
			d.nested = append(d.nested, folder)
		} else {
			d.written = append(d.written, name)
		}
	}
	tracked, err := w.list(ctx, "ls-files", "--stage", "-z")
	for _, line := range tracked {
		if _, name, _ := strings.Cut(line, "\t"); strings.HasPrefix(line, "160000 ") {
			d.nested = append(d.nested, name)
		}
	}
	return d, err
}

// filtered picks the files that git would not store as they are. To commit one without its filter
// would put a large file in the history, or in plain text one that should be encrypted.
func (w guarded) filtered(ctx context.Context, names []string) (map[string]bool, error) {
	out, err := w.run(ctx, terminated(names), "check-attr", "-z", "--stdin", "filter")
	filtered := map[string]bool{}
	for triple := range slices.Chunk(fields(out), 3) {
		filtered[triple[0]] = w.filters[triple[2]]
	}
	return filtered, err
}

func (w *Worktree) isSecret(name string) bool {
	var content []byte
	file := filepath.Join(w.top, name)
	if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() { // of a link, only the target's name is committed
		content, _ = readRegular(file, DefaultFileBytes)
	}
	return isSecretName(name) || holdsSecret(content)
}

// isAsAtBase reports whether the branch began with this very file, which an undo may have put back.
func (w *Worktree) isAsAtBase(ctx context.Context, g guarded, name string) bool {
	was, err := g.run(ctx, "", "rev-parse", "--quiet", "--verify", w.Base+":"+name)
	if err != nil {
		return false
	}
	is, _ := g.run(ctx, "", "hash-object", "--", name) // empty if it fails
	return is == was
}
