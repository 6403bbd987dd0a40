//go:build unix

package hooks_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func (c *terminal) has(name string) bool {
	_, err := os.Stat(filepath.Join(c.Work, name))
	return err == nil
}

func TestAStepIsUndoneOrFixedWhileTheHookWaits(t *testing.T) {
	c := inStepOne(t, "manual")
	c.WriteFile("stray.txt", "")
	stop := c.stop("Written.")
	c.question("confirm_step")
	equal(t, c.admin.Undo(c.session, 1).Status, planmode.UndoDone)
	equal(t, c.has("stray.txt"), false)
	c.choose("execute")
	stop.instructs("The user undid step 1", "Carry out step 1", "attempt 2")

	c.WriteFile("greeting.txt", "hullo\n")
	stop = c.stop("Written.")
	c.question("confirm_step")
	c.admin.Do(http.MethodPost, "/sessions/"+c.session+"/steps/1/redo", rig.Fields{"feedback": "Spell it right."}, nil)
	stop.instructs("Carry out step 1", "work on top of them", "Spell it right.")
	equal(t, c.has("greeting.txt"), true)
}

func TestNoStepIsUndoneOnceTheHookHasGone(t *testing.T) {
	c := inStepOne(t, "manual")
	stop := c.stop("Written.")
	c.choose("cancel")
	stop.passes()
	status, err := c.admin.Try(http.MethodPost, "/sessions/"+c.session+"/steps/1/undo", nil, nil)
	equal(t, status, http.StatusConflict)
	contains(t, err.Error(), "only while it waits")
}

func TestAnUndoThatEscCutsShortIsFinishedAtTheNextEvent(t *testing.T) {
	c := inStepOne(t, "manual")
	c.WriteFile("stray.txt", "")
	stop := c.stop("Written.")
	c.question("confirm_step")
	cache, err := filepath.Glob(filepath.Join(c.Home, "*", "planroom", "snapshots", c.session))
	must(t, err)
	snapshots := flock.New(filepath.Join(cache[0], "lock"))
	must(t, snapshots.Lock())
	c.admin.Do(http.MethodPost, "/sessions/"+c.session+"/steps/1/undo", nil, nil)
	rig.Eventually(t, "the hook to take up the undo", func() bool {
		state, _ := os.ReadFile(c.kept("state.json")[0])
		return bytes.Contains(state, []byte(`"undoing":true`))
	})
	stop.Kill()
	must(t, snapshots.Unlock())

	c.prompt("Carry on")
	equal(t, c.now().Undo.Status, planmode.UndoDone)
	equal(t, c.has("stray.txt"), false)
	stop = c.stop("Ready.")
	c.choose("execute")
	stop.instructs("The user undid step 1", "Carry out step 1")
}
