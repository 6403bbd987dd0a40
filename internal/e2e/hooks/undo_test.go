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

func TestAStepIsUndoneOrFixedWhileTheHookWaits(t *testing.T) {
	c := inStepOne(t, "manual")
	c.WriteFile("stray.txt", "")
	stop := c.stop("Written.")
	c.Question("confirm_step")
	rig.Equal(t, c.admin.Undo(c.SessionID, 1).Status, planmode.UndoDone)
	rig.Equal(t, c.Has("stray.txt"), false)
	c.Choose("execute")
	stop.instructs("The user undid step 1", "Carry out step 1", "attempt 2")

	c.WriteFile("greeting.txt", "hullo\n")
	stop = c.stop("Written.")
	c.Question("confirm_step")
	c.admin.Do(http.MethodPost, "/sessions/"+c.SessionID+"/steps/1/redo", rig.Fields{"feedback": "Spell it right."}, nil)
	stop.instructs("Carry out step 1", "work on top of them", "Spell it right.")
	rig.Equal(t, c.Has("greeting.txt"), true)
}

func TestNoStepIsUndoneOnceTheHookHasGone(t *testing.T) {
	c := inStepOne(t, "manual")
	stop := c.stop("Written.")
	c.Choose("cancel")
	stop.passes()
	status, err := c.admin.Try(http.MethodPost, "/sessions/"+c.SessionID+"/steps/1/undo", nil, nil)
	rig.Equal(t, status, http.StatusConflict)
	rig.Contains(t, err.Error(), "only while it waits")
}

func TestAnUndoThatEscCutsShortIsFinishedAtTheNextEvent(t *testing.T) {
	c := inStepOne(t, "manual")
	c.WriteFile("stray.txt", "")
	stop := c.stop("Written.")
	c.Question("confirm_step")
	cache, err := filepath.Glob(filepath.Join(c.Home, "*", "planroom", "snapshots", c.SessionID))
	rig.Must(t, err)
	snapshots := flock.New(filepath.Join(cache[0], "lock"))
	rig.Must(t, snapshots.Lock())
	c.admin.Do(http.MethodPost, "/sessions/"+c.SessionID+"/steps/1/undo", nil, nil)
	rig.Eventually(t, "the hook to take up the undo", func() bool {
		state, _ := os.ReadFile(c.kept("state.json")[0])
		return bytes.Contains(state, []byte(`"undoing":true`))
	})
	stop.Kill()
	rig.Must(t, snapshots.Unlock())

	c.prompt("Carry on")
	rig.Equal(t, c.Now().Undo.Status, planmode.UndoDone)
	rig.Equal(t, c.Has("stray.txt"), false)
	stop = c.stop("Ready.")
	c.Choose("execute")
	stop.instructs("The user undid step 1", "Carry out step 1")
}
