package faults

import (
	"net/http"
	"slices"
	"sync"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestTwoUndosAtOnceOnTwoReplicasUndoOneStep(t *testing.T) {
	t.Parallel()
	c, _ := newCluster(t)
	m, admin := rig.NewMachine(t), c[0].Admin
	m.Runner(c[2].URL, c[2].agent.Token)
	const steps = "## Step 1: One\n\n```sh\necho 1 >> log\n```\n\n## Step 2: Two\n\n```sh\necho 2 >> log\n```\n"
	id := admin.Propose(steps).SessionID
	admin.In(id).Approve("auto")

	const rounds = 5
	for range rounds {
		admin.In(id).AwaitCompleted()
		statuses := make([]int, 2)
		var both sync.WaitGroup
		for i := range statuses {
			both.Go(func() { statuses[i], _ = c[i].Admin.Try(http.MethodPost, "/sessions/"+id+"/steps/2/undo", nil, nil) })
		}
		both.Wait()
		slices.Sort(statuses)
		undo := admin.AwaitUndo(id)
		log := m.Read("log")
		if !slices.Equal(statuses, []int{http.StatusOK, http.StatusConflict}) || undo.Status != planmode.UndoDone || log != "1\n" {
			t.Fatalf("the replies were %v, the undo is %+v, and the file holds %q", statuses, undo, log)
		}
		admin.In(id).Choose("execute")
	}
	undone := slices.DeleteFunc(c[1].Admin.Transcript(id), func(e planmode.Event) bool { return e.Name != planmode.EventStepUndone })
	if len(undone) != rounds {
		t.Errorf("%d rounds left %d undos in the log", rounds, len(undone))
	}
}
