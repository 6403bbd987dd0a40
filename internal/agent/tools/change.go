package tools

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// maxDiff is the most bytes in the diff of one write. With JSON's escapes, it must still fit in a
// request for approval.
const maxDiff = 256 << 10

// change returns the action that gives a file a new text.
func change(env Env, f file, before contents, text string) (Action, error) {
	switch {
	case strings.ContainsRune(text, 0):
		return Action{}, errors.New("the text holds a NUL character; use bash to write binary files")
	case slices.ContainsFunc(env.ReadOnly, f.is):
		return Action{}, fmt.Errorf("%s ties this worktree to its repository, and cannot be changed", f)
	case before.info != nil && before.info.Mode()&0o200 == 0:
		return Action{}, fmt.Errorf("%s is read-only; if it is meant to change, chmod it first", f)
	}
	from, done := f.String(), "Changed"
	if before.info == nil {
		from, done = "/dev/null", "Created"
	}
	diff := udiff.Unified(from, f.String(), before.text, text)
	if diff == "" {
		diff = fmt.Sprintf("--- %s\n+++ %s\n", from, f)
	}
	if len(diff) > maxDiff && !f.plan {
		return Action{}, fmt.Errorf("the change is too large to review, with a diff of over %d KiB; make it in parts", maxDiff>>10)
	}
	return Action{Path: f.String(), Diff: diff, PlanFile: f.plan, Run: func(ctx context.Context) (string, error) {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		now, err := f.read()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		place, err := env.locate(f.String())
		if err != nil || place != f || (now.info == nil) != (before.info == nil) || !bytes.Equal(now.data, before.data) {
			return "", fmt.Errorf("%s changed after this call was made, so nothing was written; read it again", f)
		}
		if now.info != nil && text == before.text {
			return fmt.Sprintf("%s already has this text.", f), nil
		}
		if err := f.replace(before.form.Encode(text), now.info); err != nil {
			return "", fmt.Errorf("%s was not written: %w", f, err)
		}
		return fmt.Sprintf("%s %s.", done, f), nil
	}}, nil
}

// replace writes beside the file and renames, so that a crash or a full disk
// leaves the old text whole. The file keeps the owner and mode of old, if any.
func (f file) replace(data []byte, old fs.FileInfo) error {
	if f.plan {
		if err := os.MkdirAll(f.dir, 0o700); err != nil {
			return err
		}
	}
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if err := root.MkdirAll(filepath.Dir(f.name), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600
	}
	name := filepath.Join(filepath.Dir(f.name), ".planroom-"+rand.Text())
	draft, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() { _ = root.Remove(name) }() // gone already, unless something failed
	_, err = draft.Write(data)
	if err == nil && old != nil {
		keepOwner(draft, old)
		err = draft.Chmod(old.Mode())
	}
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return root.Rename(name, f.name)
}
