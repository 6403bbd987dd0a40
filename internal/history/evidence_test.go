package history

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"testing"

	"planroom/internal/session"
	"planroom/internal/store/bolt"
	"planroom/internal/wire"
	"planroom/planmode"
)

type fields = map[string]any

// run is one session on a real store, in which the test plays both the agent and its owner.
type run struct {
	*session.Service
	t            *testing.T
	id           string
	agent, owner session.Caller
	eventsRead   int
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newRun(t *testing.T) *run {
	db := must(bolt.Open(t.TempDir()))
	r := &run{
		Service: session.New(db), t: t,
		agent: session.Caller{Actor: planmode.Actor{ID: "token", Name: "Agent", Kind: planmode.Agent}, UserID: "owner"},
		owner: session.Caller{Actor: planmode.Actor{ID: "owner", Name: "Owner", Kind: planmode.Person}, UserID: "owner"},
	}
	t.Cleanup(func() {
		r.Wait()
		_ = db.Close()
	})
	r.id = must(r.Create(t.Context(), r.agent, session.Draft{})).ID
	r.declare("main")
	return r
}

func (r *run) Events(ctx context.Context, id string, page session.Page) ([]planmode.Event, bool, error) {
	events, more, err := r.Service.Events(ctx, id, page)
	r.eventsRead += len(events)
	return events, more, err
}

func (r *run) do(caller session.Caller, command planmode.Command) planmode.State {
	return must(r.Do(r.t.Context(), caller, r.id, command)).State
}

func (r *run) declare(branch string) {
	r.do(r.agent, planmode.Declare{
		Workspace: planmode.Workspace{Folder: "/shop", Branch: branch}, Can: []planmode.Ability{planmode.CanDiff, planmode.CanAccept, planmode.CanUndo, planmode.CanRedo},
	})
}

func (r *run) call(name planmode.CallName, arguments fields) planmode.State {
	return r.do(r.agent, planmode.MakeCall{Name: name, ToolCallID: rand.Text(), Arguments: must(json.Marshal(arguments))})
}

func (r *run) answer(asked planmode.State, response planmode.Response) {
	w := asked.Pending[0]
	response.Ref = planmode.Ref{SessionID: r.id, ToolCallID: w.ToolCallID}
	r.do(r.owner, must(planmode.NewRespond(w.Event.Name, response)))
}

// begin starts the first step of a new plan, and returns that step's id.
func (r *run) begin() string {
	r.do(r.owner, planmode.SendMessage{Text: "Plan it", PlanMode: true})
	asked := r.call(planmode.CallExitPlanMode, fields{"plan": "1. Edit `options.go`\n2. Release\n"})
	r.answer(asked, planmode.Response{Approved: new(true), Execution: planmode.Auto, PauseOnDrift: true})
	return r.call(planmode.CallNextStep, fields{}).Plan.Steps[0].ID
}

// report is about plan 1.
func (r *run) report(stepID string, attempt int, check planmode.CheckStatus, paths ...string) {
	report := planmode.ReportEvidence{
		ID: rand.Text(), PlanNumber: 1, StepID: stepID, Attempt: attempt, Check: &planmode.Check{Command: "make test", Status: check},
	}
	for _, path := range paths {
		report.Files = append(report.Files, planmode.FileChange{
			ChangedFile: planmode.ChangedFile{Path: path, Status: planmode.FileAdded, Withheld: planmode.WithheldBinary},
			Edits:       []planmode.Edit{{To: planmode.Version{Mode: planmode.ModeFile, ID: path}}},
		})
	}
	r.do(r.agent, report)
}

// chatter adds some pages of events that no record needs.
func (r *run) chatter(pages int) {
	items := make([]planmode.ActivityItem, planmode.MaxActivityItems)
	for i := range items {
		items[i] = planmode.ActivityItem{Name: planmode.EventAssistantMessage, Payload: json.RawMessage(`{"text":"Hm."}`)}
	}
	for range pages*eventPage/len(items) + 1 {
		r.do(r.agent, planmode.PostActivity{ID: rand.Text(), Items: items})
	}
}

func (r *run) record(plan int) wire.Record {
	r.eventsRead = 0
	return must(Service{Sessions: r}.Plan(r.t.Context(), r.owner, r.id, plan))
}

func (r *run) finds(e planmode.Evidence, want string) {
	r.t.Helper()
	if got := e.Findings("It"); got != want {
		r.t.Errorf("got %q, want %q", got, want)
	}
}

func TestARecordHoldsEachAttemptsEvidenceAndWhoAccepted(t *testing.T) {
	r := newRun(t)
	step := r.begin()
	r.report(step, 1, planmode.CheckFailed, "options.go")
	r.call(planmode.CallFinishStep, fields{"step": 1, "status": "completed"})
	r.answer(r.call(planmode.CallNextStep, fields{}), planmode.Response{Action: planmode.ActionExecute})
	r.report(step, 2, planmode.CheckFailed, "secure.go")
	r.call(planmode.CallFinishStep, fields{"step": 1, "status": "completed"})
	r.do(r.owner, planmode.Accept{Target: planmode.Target{Step: 1}})

	record := r.record(1)
	first := record.Steps[0]
	r.finds(first.Attempts[0].Evidence, "It changed 1 file. Check failed.")
	r.finds(first.Attempts[1].Evidence, "It changed 1 file, not in the plan. Check failed.")
	r.finds(first.Evidence, "It changed 2 files, 1 not in the plan. Check failed.")
	r.finds(record.Evidence, "It changed 2 files, 1 not in the plan. Check failed.")
	if first.AcceptedBy.Name != "Owner" || first.Attempts[1].Status != planmode.StepFailed || record.Files[0].Path != "secure.go" {
		t.Errorf("the step is %+v, and the files are %+v", first, record.Files)
	}
	var deeds string
	for _, e := range record.Timeline {
		if e.Step > 0 {
			deeds += fmt.Sprintln(e.By.Name, e.Deed, e.Step)
		}
	}
	if want := "Owner execute 1\nPlanroom paused 1\nOwner accept 1\n"; deeds != want {
		t.Errorf("the timeline is %q, want %q", deeds, want)
	}
}

func TestARecordHoldsAReportThatCameLongAfterItsPlan(t *testing.T) {
	r := newRun(t)
	step := r.begin()
	r.do(r.owner, planmode.Cancel{})
	r.begin()
	r.chatter(2)
	r.finds(r.record(1).Evidence, "It was not tracked: its agent has sent no diff.")
	if r.eventsRead > 2*eventPage {
		t.Errorf("read %d events for a report that is not there", r.eventsRead)
	}

	r.report(step, 1, planmode.CheckFailed, "secure.go")
	r.chatter(3)
	record := r.record(1)
	for _, e := range []planmode.Evidence{record.Evidence, record.Steps[0].Evidence, record.Steps[0].Attempts[0].Evidence} {
		r.finds(e, "It changed 1 file. Check failed.")
	}
	if r.eventsRead > 5*eventPage {
		t.Errorf("read %d events, which is far past the report", r.eventsRead)
	}
	r.finds(r.record(2).Evidence, "It was not tracked: its agent has sent no diff.")
}

func TestARecordKeepsTheWorkspaceOfItsOwnTime(t *testing.T) {
	r := newRun(t)
	r.chatter(1)
	r.begin()
	r.do(r.owner, planmode.Cancel{})
	r.declare("next")
	r.begin()
	r.declare("moved")
	if first, second := r.record(1).Workspace.Branch, r.record(2).Workspace.Branch; first != "main" || second != "moved" {
		t.Errorf("the branches are %q and %q", first, second)
	}
}

func TestARecordNamesOnlySoManyFiles(t *testing.T) {
	r := newRun(t)
	paths := make([]string, maxFiles+7)
	for i := range paths {
		paths[i] = fmt.Sprint("file", i)
	}
	r.report(r.begin(), 1, planmode.CheckPassed, paths...)
	if record := r.record(1); len(record.Files) != maxFiles || record.FilesOmitted != 7 || record.Diff.Files != len(paths) {
		t.Errorf("it names %d files of %d, and omits %d", len(record.Files), record.Diff.Files, record.FilesOmitted)
	}
}
