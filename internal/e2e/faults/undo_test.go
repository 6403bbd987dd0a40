package faults

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

func TestTwoUndosAtOnceOnTwoReplicasUndoOneStep(t *testing.T) {
	t.Parallel()
	c, _ := newCluster(t)
	m, admin := rig.NewMachine(t), c[0].Admin
	m.Start("agent", "--server", c[2].URL, "--token", c[2].agent.Token).Await("is ready for sessions")
	const steps = "## Step 1: One\n\n```sh\necho 1 >> log\n```\n\n## Step 2: Two\n\n```sh\necho 2 >> log\n```\n"
	id := admin.NewSession(wire.NewSession{RunnerID: admin.AwaitRunner(), PlanMode: true, Text: steps}).ID
	admin.Respond(admin.AwaitQuestion(id, "exit_plan_mode"), rig.Fields{"approved": true, "execution": "auto"})

	const rounds = 5
	for range rounds {
		rig.Eventually(t, "the plan to complete", func() bool { return admin.Session(id).Plan.Status == planmode.PlanCompleted })
		statuses := make([]int, 2)
		var both sync.WaitGroup
		for i := range statuses {
			both.Go(func() { statuses[i], _ = c[i].Admin.Try(http.MethodPost, "/sessions/"+id+"/steps/2/undo", nil, nil) })
		}
		both.Wait()
		slices.Sort(statuses)
		undo := admin.AwaitUndo(id)
		log, err := os.ReadFile(filepath.Join(m.Work, "log"))
		if !slices.Equal(statuses, []int{http.StatusOK, http.StatusConflict}) || undo.Status != planmode.UndoDone || string(log) != "1\n" {
			t.Fatalf("the replies were %v, the undo is %+v, and the file holds %q, %v", statuses, undo, log, err)
		}
		admin.Respond(admin.AwaitQuestion(id, "confirm_step"), rig.Fields{"action": "execute"})
	}
	undone := slices.DeleteFunc(c[1].Admin.Transcript(id), func(e planmode.Event) bool { return e.Name != planmode.EventStepUndone })
	if len(undone) != rounds {
		t.Errorf("%d rounds left %d undos in the log", rounds, len(undone))
	}
}
