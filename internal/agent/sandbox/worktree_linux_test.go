package sandbox_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/agent/sandbox"
	"planroom/internal/agent/workspace"
	"planroom/internal/e2e/rig"
)

func TestInAWorktreeGitOnlyReads(t *testing.T) {
	for _, sub := range []string{".", "app"} {
		t.Run(sub, func(t *testing.T) {
			t.Parallel()
			rig.Need(t, "git")
			s := open(t)
			checkout := s.workspace
			put(t, filepath.Join(checkout, "app", "a"), "one\n")
			const git = "git -c user.name=Test -c user.email=test@example.com "
			prepare := exec.Command("sh", "-ec", "git init -q; git add -A; "+git+"commit -qm Begin; git branch spare")
			prepare.Dir, prepare.Env = checkout, []string{"PATH=/usr/bin:/bin"}
			must(prepare.Output())
			w := must(must(workspace.NewWorktrees(t.Context(), t.TempDir(), filepath.Join(checkout, sub))).Of("aaaaaaaaaaaaaaaaaaaa"))
			must(0, w.Make(t.Context(), "runner", "Title"))
			s.box = s.box.In(w.Site().Folder, w.Site().ReadOnly...)

			before := snapshot(checkout)
			out := s.sh(sandbox.Working, `exec 2>/dev/null
				cd "$(git rev-parse --show-toplevel)"; echo two >app/a
				git add -A; `+git+`commit -qam Mine; git branch -qD spare; git config core.fsmonitor mine
				echo mine >.git; mv .git moved; rm -f .git
				git status --porcelain; git diff --numstat; git log --format=%s`)
			if diff := cmp.Diff(before, snapshot(checkout)); diff != "" || out != " M app/a\n1\t1\tapp/a\nBegin\n" {
				t.Errorf("printed %q and changed:\n%s", out, diff)
			}
		})
	}
}
