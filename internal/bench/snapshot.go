package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"planroom/internal/agent/workspace"
)

const (
	mostTimesStatus   = 2.5
	mostSnapshotBytes = 20_000_000
	// editedFiles is how many files change between the first snapshot and the later one.
	editedFiles = 5
)

// cost is what one call took. Its CPU time includes that of the processes it started.
type cost struct{ cpu, wall time.Duration }

// snapshotRound is one session's first two snapshots, each beside a git status of the same tree.
type snapshotRound struct {
	cleanStatus, first, dirtyStatus, later cost
	bytes                                  int64
}

// snapshots measures the workspace package against git status, on a large repository with a fresh index.
func snapshots(r *run) ([]line, error) {
	repo := repository{r, filepath.Join(r.dir, "repository"), size(r, 40_000, 2_000)}
	if err := repo.create(); err != nil {
		return nil, err
	}
	samples, err := interleave(r, repo.round)
	if err != nil {
		return nil, err
	}
	rounds := samples[0]
	compare := func(what string, ours, status func(snapshotRound) cost) (lines []line) {
		for _, clock := range []struct {
			name string
			of   func(cost) time.Duration
		}{
			{"CPU", func(c cost) time.Duration { return c.cpu }},
			{"wall time", func(c cost) time.Duration { return c.wall }},
		} {
			a := medianOf(rounds, func(s snapshotRound) time.Duration { return clock.of(ours(s)) })
			b := medianOf(rounds, func(s snapshotRound) time.Duration { return clock.of(status(s)) })
			lines = append(lines, line{
				measure: fmt.Sprintf("%s: %s", what, clock.name),
				target:  "at most 2.5 × `git status`",
				figure:  fmt.Sprintf("%.2f × (%s against %s)", a.Seconds()/b.Seconds(), millis(a), millis(b)),
				verdict: judge(a.Seconds() <= mostTimesStatus*b.Seconds()),
			})
		}
		return lines
	}
	lines := compare(fmt.Sprintf("the first snapshot of %d files", repo.files),
		func(s snapshotRound) cost { return s.first }, func(s snapshotRound) cost { return s.cleanStatus })
	lines = append(lines, compare(fmt.Sprintf("a later one, with the diff of %d files", editedFiles),
		func(s snapshotRound) cost { return s.later }, func(s snapshotRound) cost { return s.dirtyStatus })...)
	bytes := medianOf(rounds, func(s snapshotRound) int64 { return s.bytes })
	return append(lines, line{
		measure: "private disk for both snapshots",
		target:  "under 20 MB",
		figure:  fmt.Sprintf("%.1f MB", float64(bytes)/1e6),
		verdict: judge(bytes < mostSnapshotBytes),
	}), nil
}

// repository is a made-up project, with ten files in each folder.
type repository struct {
	run   *run
	dir   string
	files int
}

func (p repository) name(i int) string {
	return fmt.Sprintf("services/service%02d/internal/package%02d/source_file_%05d.go", i/1000, i/10%100, i)
}

func (p repository) create() error {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range p.files {
		var text strings.Builder
		for range 60 {
			fmt.Fprintf(&text, "var value%x = %d\n", random.Uint32(), random.Uint64())
		}
		path := filepath.Join(p.dir, p.name(i))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
			return err
		}
	}
	if err := os.WriteFile(filepath.Join(p.dir, ".gitignore"), []byte("*.o\n*.log\n/dist/\nnode_modules/\n"), 0o644); err != nil {
		return err
	}
	if err := p.git("init", "-q"); err != nil {
		return err
	}
	// With this threshold git adds the files to one pack, as a clone has them.
	return p.commit("-c", "core.bigFileThreshold=1")
}

// commit leaves a clean tree, and an index that lets git status read no file.
func (p repository) commit(options ...string) error {
	// Git rereads a file that was written in the same second as the index.
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(1050 * time.Millisecond)))
	if err := p.git(append(options, "add", "-A")...); err != nil {
		return err
	}
	defer syscall.Sync() // or a snapshot's own sync would wait for these writes
	return p.git("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "-qm", "Commit")
}

func (p repository) git(args ...string) error {
	cmd := exec.CommandContext(p.run.ctx, "git", args...)
	cmd.Dir, cmd.Env = p.dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, out)
	}
	return nil
}

func (p repository) round(r *run) (s snapshotRound, err error) {
	const session = "aaaaaaaaaaaaaaaaaaaa"
	store := workspace.Store{Dir: r.dir}
	// Without the option, git would also rewrite the index, and take longer.
	status := func() error { return p.git("--no-optional-locks", "status", "--porcelain") }
	var from workspace.Snapshot
	var changes workspace.Changes
	for _, step := range []struct {
		cost *cost
		do   func() error
	}{
		{new(cost), status}, // which warms the file cache for both
		{&s.cleanStatus, status},
		{&s.first, func() (err error) { from, err = store.Take(r.ctx, session, p.dir); return err }},
		{new(cost), p.edit},
		{&s.dirtyStatus, status},
		{&s.later, func() (err error) { changes, err = store.Compare(r.ctx, session, p.dir, from); return err }},
	} {
		if *step.cost, err = costOf(step.do); err != nil {
			return s, err
		}
	}
	if len(changes.Files) != editedFiles {
		return s, fmt.Errorf("the diff has %d files, and not %d", len(changes.Files), editedFiles)
	}
	for _, f := range changes.Files {
		if f.Additions != 1 || f.Withheld != "" {
			return s, fmt.Errorf("the diff of %s is not the one line that was added", f.Path)
		}
	}
	if s.bytes, err = diskUsed(store.Dir); err != nil {
		return s, err
	}
	return s, p.commit()
}

func (p repository) edit() error {
	for i := range editedFiles {
		path := filepath.Join(p.dir, p.name(i*p.files/editedFiles))
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := os.WriteFile(path, append(text, "// One more line.\n"...), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func costOf(do func() error) (cost, error) {
	spent := func() (total time.Duration) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var usage syscall.Rusage
			_ = syscall.Getrusage(who, &usage) // it fails only for a bad argument
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
		return total
	}
	debug.FreeOSMemory() // so that each call pays for its own memory, as in a new process
	cpu, began := spent(), time.Now()
	err := do()
	return cost{spent() - cpu, time.Since(began)}, err
}

// diskUsed counts whole blocks, as du does.
func diskUsed(dir string) (total int64, err error) {
	err = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			total += info.Sys().(*syscall.Stat_t).Blocks * 512
		}
		return err
	})
	return total, err
}
