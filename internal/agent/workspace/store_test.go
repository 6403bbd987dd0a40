//go:build unix

package workspace_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"planroom/internal/agent/workspace"
	"planroom/planmode"
)

// Another agent, started in a home folder, copied all of it at each turn (ilovepixelart/pi-code#252).
func TestSomeFoldersAreNeverTracked(t *testing.T) {
	d := newDesk(t, files{"home/me/project/.git/a": "", "data/in/a": "", "../store/in/a": ""})
	d.store.Hidden = []string{d.path("data")}
	t.Setenv("HOME", d.path("home/me"))
	must(t, os.Symlink("home/me", d.path("alias")))
	for folder, want := range map[string]string{
		"home/me":              "the folder is a home folder",
		"alias":                "the folder is a home folder",
		"home":                 "the folder contains a home folder",
		"data/in":              "the folder is among Planroom's own data",
		"../store/in":          "the folder is among Planroom's own data",
		"home/me/project/.git": "the folder is part of a .git folder",
		"missing":              "the folder cannot be read (no such file or directory)",
		"data/in/a":            "the folder cannot be read (not a directory)",
	} {
		refused(t, d.store.Check(d.path(folder)), want)
		_, err := d.in(folder).tryTake()
		refused(t, err, want)
	}
	must(t, d.store.Check(d.path("home/me/project")))
	t.Setenv("PATH", t.TempDir())
	refused(t, d.store.Check(d.path("home/me/project")), "git is not installed")
}

func TestPastALimitNothingIsCopied(t *testing.T) {
	t.Parallel()
	for want, limits := range map[string]workspace.Limits{
		"the folder has more than 2 files":                         {Files: 2},
		"the folder has more than 3 folders":                       {Files: 3},
		"the folder has more than 2 KiB to copy":                   {Bytes: 2048},
		"the snapshots of all sessions would take more than 2 KiB": {Total: 2048},
		"the snapshot took more than 1e-09 seconds":                {Time: 1},
	} {
		d := newDesk(t, files{"a": noise(1000), "b": noise(1000), "c": noise(1000)})
		if limits.Files == 3 {
			must(t, os.MkdirAll(d.path("1/2/3/4"), 0o755))
		}
		d.store.Limits = limits
		_, err := d.tryTake()
		refused(t, err, want)
		same(t, 0, d.stored())
	}
}

func TestEditsOfTheSameSizeCountAgainstTheLimit(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"a": noise(3000)})
	d.store.Limits.Bytes = 2048
	from := d.take()
	d.write(files{"a": noise(3000)})
	_, err := d.tryCompare(from)
	refused(t, err, "the folder has more than 2 KiB to copy")
}

func TestTrackingGoesOnAfterTooManyChanges(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"a": "one\n"})
	from := d.take()
	d.write(files{"many/0": "one\n"})
	for i := range planmode.MaxAttemptFiles {
		must(t, os.Link(d.path("many/0"), d.path("many/"+strconv.Itoa(i+1))))
	}
	changes, err := d.tryCompare(from)
	refused(t, err, "more than 3,000 files changed")
	d.write(files{"a": "two\n"})
	from = d.expect(changes.Next, "modified a +1 -1").Next

	// Only reading these files can tell that they changed.
	d.write(files{"many/0": "two\n"})
	changes, err = d.tryCompare(from)
	refused(t, err, "more than 3,000 files changed")
	d.expect(changes.Next)
}

func TestRulesThatBringInTooMuchAreNotAdopted(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{".gitignore": "out\n", "out/large": noise(3000)})
	d.store.Limits.Bytes = 2048
	from := d.take()
	d.remove(".gitignore")
	d.expect(d.expect(from, "deleted .gitignore +0 -1").Next)
}

// Another agent's snapshots grew to 80 GB, and reached beyond its folder of a
// monorepo (anomalyco/opencode#3176). One deleted output that it had only read (github/copilot-cli#1675).
func TestSnapshotsKeepToTheirFolderAndGrowOnlyWithChanges(t *testing.T) {
	t.Parallel()
	top := newRepository(t, files{"mine/a": "0\n", "theirs/b": "one\n", ".gitignore": "output\n"})
	top.write(files{"mine/untracked": noise(100_000), "mine/output": noise(100_000), "theirs/untracked": noise(100_000)})
	for i := range 200 {
		top.write(files{"mine/many/" + strconv.Itoa(i): ""})
	}
	top.git("add", "mine/many")
	d := top.in("mine")
	from, first := d.take(), d.stored()
	for i := range 3 {
		top.write(files{"mine/a": strconv.Itoa(i+1) + "\n", "theirs/b": noise(10)})
		tree := top.tree()
		d.expect(from, "modified a +1 -1")
		from = d.take()
		same(t, tree, top.tree())
	}
	if last := d.stored(); first > 150_000 || last > first+50_000 {
		t.Fatalf("the store grew from %d bytes to %d", first, last)
	}
}

func TestAnEarlierSnapshotThatIsNoGoodIsNamed(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"in/a": ""})
	from := d.take()
	check := func(d desk, from workspace.Snapshot, want string) {
		t.Helper()
		changes, err := d.tryCompare(from)
		refused(t, err, want)
		d.expect(changes.Next)
	}
	check(d, "../lock", "there is no earlier snapshot")
	check(d.in("in"), from, "the earlier snapshot is of another folder")
	manifest := filepath.Join(d.store.Dir, session, "manifests", string(from))
	info, err := os.Stat(manifest)
	must(t, err)
	for _, size := range []int64{info.Size() - 1, 50} {
		must(t, os.Truncate(manifest, size))
		check(d, from, "the earlier snapshot is damaged")
	}
	must(t, d.store.Remove(session))
	same(t, nil, d.store.Sessions())
	check(d, from, "the earlier snapshot has been removed")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = d.store.Take(ctx, session, d.dir)
	refused(t, err, "the snapshot was interrupted (context canceled)")
}

func TestTheStoreIsPrivate(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"../store/other": ""})
	_, err := d.store.Folder("../work")
	refused(t, err, `"../work" is not a session's id`)
	refused(t, d.store.Remove("../work"), `"../work" is not a session's id`)
	_, err = d.store.Folder(session)
	must(t, err)
	info, err := os.Stat(d.store.Dir)
	must(t, err)
	same(t, 0o700, info.Mode().Perm())

	if os.Chown(d.store.Dir, 65534, 65534) != nil { // only root can give a folder away
		return
	}
	_, err = d.store.Folder(session)
	refused(t, err, "another user owns the folder for snapshots")
	same(t, nil, d.store.Sessions())
}

// fill gives a session, whose id repeats the letter, 10,000 bytes and a time of last use.
func fill(t *testing.T, store workspace.Store, letter string, idle time.Duration) *flock.Flock {
	folder, err := store.Folder(strings.Repeat(letter, len(session)))
	must(t, err)
	desk{t: t, dir: folder}.write(files{"state.json": noise(10_000), "lock": ""})
	must(t, os.Chtimes(folder, time.Time{}, time.Now().Add(-idle)))
	return flock.New(filepath.Join(folder, "lock"))
}

func initials(store workspace.Store) (letters string) {
	for _, id := range store.Sessions() {
		letters += id[:1]
	}
	return letters
}

func TestSweepRemovesTheOldAndThenTheLeastUsed(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"../store/not a session/a": ""})
	must(t, os.Chtimes(d.path("../store/not a session"), time.Time{}, time.Unix(1, 0)))
	store := d.store
	fill(t, store, "b", workspace.KeepFor+time.Hour)
	busy := fill(t, store, "c", workspace.KeepFor+time.Hour)
	fill(t, store, "d", 2*time.Hour)
	fill(t, store, "e", 3*time.Hour)
	fill(t, store, "f", 59*time.Minute)
	fill(t, store, "g", workspace.KeepFor+time.Hour)
	_, err := store.Folder(strings.Repeat("g", len(session)))
	must(t, err)
	must(t, busy.Lock())
	defer func() { must(t, busy.Unlock()) }()

	for _, step := range []struct {
		total int64
		want  string
	}{{0, "cdefg"}, {40_000, "cdfg"}, {1, "cfg"}} {
		store.Limits.Total = step.total
		store.Sweep(time.Now())
		same(t, step.want, initials(store))
	}
	_, err = os.Stat(d.path("../store/not a session/a"))
	must(t, err)
}

func TestASnapshotMakesRoomOnlyAtTheCostOfIdleSessions(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"a": noise(10_000)})
	d.store.Limits.Total = 28_000
	fill(t, d.store, "b", 2*time.Hour)
	fill(t, d.store, "c", time.Minute)
	from := d.take()
	same(t, "ac", initials(d.store))
	d.write(files{"b": noise(10_000)})
	_, err := d.tryCompare(from)
	refused(t, err, "the snapshots of all sessions would take more than 28,000 bytes")
}
