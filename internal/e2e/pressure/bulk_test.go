//go:build linux

package pressure

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

func TestACommandThatPrintsAGigabyte(t *testing.T) {
	t.Parallel()
	s := rig.NewMachine(t).Up()
	boundMemory(t, s.Process, 128)
	plan := fmt.Sprintf("## Step 1: Print\n\n```sh\nyes a line of output | head -c %d\n```\n", size(256<<20, 1<<30))
	id := s.Admin.NewSession(wire.NewSession{RunnerID: s.Admin.AwaitRunner(), Text: plan, PlanMode: true}).ID
	s.Admin.In(id).Approve("auto")
	othersWork(t, s.Admin)
	rig.Eventually(t, "the plan to complete", func() bool { return s.Admin.Session(id).Plan.Status == "completed" })

	kept, truncated := 0, false
	for _, e := range s.Admin.Transcript(id) {
		if e.Name == planmode.EventStepOutput {
			output, err := planmode.PayloadOf[planmode.StepOutput](e)
			rig.Must(t, err)
			kept, truncated = kept+len(output.Text), output.Truncated
		}
	}
	if kept != planmode.MaxStepOutput || !truncated {
		t.Errorf("the log keeps %d bytes, and says that it is truncated: %v", kept, truncated)
	}
}

// A limit on the size of the server's files stands in for the end of the disk.
func TestAFullDiskLosesNothing(t *testing.T) {
	r := newRoom(t)
	boundMemory(t, r.Process, 128)
	var roomy unix.Rlimit
	rig.Must(t, unix.Prlimit(r.Pid(), unix.RLIMIT_FSIZE, nil, &roomy))
	rig.Must(t, unix.Prlimit(r.Pid(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size[uint64](2<<20, 20<<20), Max: roomy.Max}, nil))

	text, acknowledged := strings.Repeat("x", 100_000), r.Admin.Session(r.id).Seq
	for i, failures := 0, 0; failures < size(5, 100); i++ {
		switch status, err := r.say(strconv.Itoa(i), text); {
		case i > 1000:
			t.Fatal("the disk never filled")
		case err == nil:
			acknowledged++
		case status == http.StatusServiceUnavailable && strings.Contains(err.Error(), "store is full"):
			failures++
		default:
			t.Fatalf("got %d %v, want 503 and the cause", status, err)
		}
	}
	if got := uint64(len(r.Admin.Transcript(r.id))); got != acknowledged {
		t.Errorf("while the disk is full, %d events can be read of %d", got, acknowledged)
	}

	rig.Must(t, unix.Prlimit(r.Pid(), unix.RLIMIT_FSIZE, &roomy, nil))
	_, err := r.say("later", text)
	rig.Must(t, err)
	r.Restart()
	if got := uint64(len(r.Admin.Transcript(r.id))); got != acknowledged+1 {
		t.Errorf("after a restart there are %d events, want %d", got, acknowledged+1)
	}
	decide(t, r.Admin, r.agent.At(r.URL), r.id)
}
