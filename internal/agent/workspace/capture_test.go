//go:build unix

package workspace

import (
	"os"
	"path/filepath"
	"testing"
)

// A clock that has not moved is played by giving the snapshot the stat of a later write.
func TestAnEditInTheSameTickAsASnapshotIsSeen(t *testing.T) {
	t.Parallel()
	store, folder := Store{Dir: t.TempDir()}, t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(store.run(t.Context(), "aaaaaaaaaaaaaaaaaaaa", folder, func(j *job) error {
		check(os.WriteFile(filepath.Join(folder, "a"), []byte("one\n"), 0o600))
		w, err := j.walk(&manifest{}, false)
		check(err)
		check(w.capture())

		check(os.WriteFile(filepath.Join(folder, "a"), []byte("two\n"), 0o600))
		items, err := list(folder)
		check(err)
		w.found.entries["a"].Stat = items[0].stat
		from, err := j.save(w.found)
		check(err)

		changes, err := j.compare(from)
		if len(changes.Files) != 1 {
			t.Errorf("got %v, want the edit of a", changes.Files)
		}
		return err
	}))
}
