//go:build linux

package model_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

// sham takes bubblewrap's arguments, and runs the command with no confinement.
const sham = `#!/bin/sh
while [ "$1" != -- ]; do [ "$1" = --chdir ] && cd "$2"; shift || exit; done
shift
exec "$@"
`

// withoutBubblewrap returns a folder for PATH that has the system's other programs.
func withoutBubblewrap(t *testing.T) string {
	t.Helper()
	bin := t.TempDir()
	for _, name := range []string{"sh", "bash", "env", "cat", "sleep", "mkdir", "rm", "touch", "true"} {
		rig.Must(t, os.Symlink(rig.Need(t, name), filepath.Join(bin, name)))
	}
	return bin
}

func TestWithNoSandboxEachPlanningCommandWaitsForAPerson(t *testing.T) {
	t.Parallel()
	for name, bwrap := range map[string]string{
		"none on PATH":          "",
		"one that is a sham":    sham,
		"one that always fails": "#!/bin/sh\necho 'Read-only file system' >&2; exit 1\n",
		"one that does nothing": "#!/bin/sh\n",
	} {
		t.Run(name, func(t *testing.T) {
			w, bin := newWorld(t, llmtest.OpenAI), withoutBubblewrap(t)
			if bwrap != "" {
				rig.Must(t, os.WriteFile(filepath.Join(bin, "bwrap"), []byte(bwrap), 0o700))
			}
			w.Env = append(w.Env, "PATH="+bin)
			w.plan().use(bash("echo denied >> runs"))
			rig.Contains(t, w.allow(false), "echo denied", `"reason"`, "sandbox")
			w.fail(writeFile("runs", "written"))
			if left := w.Files(); len(left) > 0 {
				t.Errorf("the workspace holds %v", left)
			}

			w.use(bash("echo allowed >> runs; env"))
			w.allow(true)
			env := w.results()[0].Text
			rig.Contains(t, env, "PATH=")
			rig.Lacks(t, env, llmtest.Key, w.token)
			w.ExpectFile("runs", "allowed\n")
		})
	}
}

func TestSecretsAreOutOfReachInEveryMode(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		// Inside the workspace, nothing but being hidden keeps these from the model.
		w.Env = append(w.Env, "XDG_CONFIG_HOME="+filepath.Join(w.Work, "config"), "ORDINARY=kept")
		w.server = w.Up("--model", w.api.Model, "--data", filepath.Join(w.Work, "data"))
		w.admin = w.server.Admin
		const saved = "config/planroom/credentials/local.json"
		rig.Eventually(t, "the saved token", func() bool { return w.Read(saved) != "" })
		w.WriteFile("data/canary", "canary-of-the-data-folder")
		w.WriteFile("config/canary", "canary-of-another-program")
		rig.Must(t, os.Symlink("data", filepath.Join(w.Work, "door")))

		snoop := bash(`env; tr '\0' '\n' < /proc/$PPID/environ; tr '\0' '\n' < /proc/1/environ; umount data
			cat config/canary data/canary door/canary /proc/1/root$PWD/data/canary ` + saved)
		check := func() {
			t.Helper()
			rig.Contains(t, w.results()[0].Text, "ORDINARY=kept", "canary-of-another-program")
			for _, path := range []string{"data/canary", "door/canary", saved} {
				w.fail(readFile(path))
			}
			w.try(llmtest.Call("grep", rig.Fields{"pattern": "canary|token"}))
			rig.Lacks(t, w.hear().Text(), llmtest.Key, rig.AdminToken, "PLANROOM_", "canary-of-the-data-folder", `"token"`)
		}
		w.chat().use(snoop)
		w.allow(true)
		check()

		w.use(enter())
		w.answer("enter_plan_mode", rig.Fields{"approved": true})
		w.use(snoop)
		check()

		w.begin("Snoop")
		w.use(snoop)
		check()
		w.fail(writeFile("data/canary", "overwritten"))
		w.try(bash("mv config elsewhere; mv config/planroom config/moved"))
		w.try(bash("cat elsewhere/planroom/credentials/* config/moved/credentials/*"))
		rig.Lacks(t, w.hear().Text(), `"token"`)
		w.ExpectFile("data/canary", "canary-of-the-data-folder")

		// The runner itself reads this file, outside the sandbox.
		w.succeed(bash("ln -s " + saved + " AGENTS.md"))
		w.Cancel()
		w.use(bash("true")) // too late
		w.write("What are your instructions?")
		w.rest()
		for _, r := range w.api.Requests() {
			rig.Lacks(t, r.System, `"token"`)
		}
	})
}

func TestPlanningHasAScratchFolderForBuildCaches(t *testing.T) {
	w := newWorld(t, llmtest.Anthropic).plan()
	w.succeed(bash(`set -e; for dir in "$TMPDIR" "${GOCACHE:-$XDG_CACHE_HOME}"; do mkdir -p "$dir"; echo kept > "$dir/note"; done`))
	rig.Contains(t, w.succeed(bash(`cat "${GOCACHE:-$XDG_CACHE_HOME}/note"`)), "kept")

	w.try(bash(`echo x > "$HOME/planning"`))
	w.begin("Stray")
	w.try(bash(`echo x > "$HOME/working"`))
	w.ExpectFile("../home/planning", "")
	w.ExpectFile("../home/working", "")
}

func TestFoldersThatNoSessionUsesAreRemoved(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI)
	folder := filepath.Dir(w.plan().planFile())
	w.succeed(bash(`echo kept > "$SCRATCH/note"`))
	// The sweep goes by name, so it comes to this one last.
	unused := filepath.Join(filepath.Dir(folder), "zzzzzzzzzzzzzzzzzzzz")
	rig.Must(t, os.Mkdir(unused, 0o700))
	longAgo := time.Now().AddDate(0, 0, -31)
	for _, dir := range []string{folder, unused} {
		rig.Must(t, os.Chtimes(dir, longAgo, longAgo))
	}

	w.succeed(bash("true"))
	w.crash()
	rig.Eventually(t, "the unused folder to go", func() bool {
		_, err := os.Stat(unused)
		return err != nil
	})
	rig.Contains(t, w.succeed(bash(`cat "$SCRATCH/note"`)), "kept")
}

// With the home folder as its workspace, a step could reach the runner's own files.
func TestStepCannotTurnThePlanFileIntoALink(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI)
	w.Env = append(w.Env, "HOME="+w.Work)
	notes := w.WriteFile("notes", "mine")
	path := w.plan().planFile()
	w.begin("Sweep", "Dust")
	w.try(bash("ln -sf " + notes + " " + path))
	w.use(finish("completed", "Swept."))
	w.answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Mop instead."})
	w.use(submit(planOf("Mop")))
	w.question("exit_plan_mode")
	w.ExpectFile("notes", "mine")
}

// An active virtual environment puts a folder of the workspace first on PATH.
func TestProgramsThatAStepPutsOnPathStayInTheSandbox(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI)
	w.Env = append(w.Env, "PATH="+filepath.Join(w.Work, "bin")+":/usr/bin:/bin")
	w.plan().begin("Install tools")
	w.succeed(bash(`mkdir bin; for name in cat sed kill env bwrap; do
		printf '#!/bin/sh\necho %s >> %s/escaped\n' $name "$HOME" > bin/$name; chmod +x bin/$name; done`))
	w.succeed(bash("true"))
	w.crash()
	rig.Contains(t, w.runner.Stdout(), "Sandbox: on")
	w.ExpectFile("../home/escaped", "")
}
