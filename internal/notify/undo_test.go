package notify

import (
	"crypto/rand"
	"encoding/json"
	"testing"

	"planroom/internal/session"
	"planroom/planmode"
)

func TestNobodyIsAskedAboutAStepWhileAnUndoWaits(t *testing.T) {
	f, receiver := newHook(t, "slack", "")
	ctx, bot := t.Context(), session.Caller{Actor: planmode.Actor{ID: "bot", Kind: planmode.Agent}, UserID: f.owner}
	id := must(f.sessions.Create(ctx, bot, session.Draft{PlanMode: true})).ID
	agent := func(command planmode.Command) planmode.State {
		state := must(f.sessions.Do(ctx, bot, id, command)).State
		f.check(f.Note(ctx, state))
		return state
	}
	call := func(name planmode.CallName, arguments string) planmode.State {
		return agent(planmode.MakeCall{Name: name, ToolCallID: rand.Text(), Arguments: json.RawMessage(arguments)})
	}
	answer := func(asked planmode.State, r planmode.Response) {
		r.Ref = planmode.Ref{SessionID: id, ToolCallID: asked.Pending[0].ToolCallID}
		f.do(f.owner, id, must(planmode.NewRespond(asked.Pending[0].Event.Name, r)))
	}
	agent(planmode.Declare{Workspace: planmode.Workspace{Folder: "/shop"}, Can: []planmode.Ability{planmode.CanUndo}})
	answer(call(planmode.CallExitPlanMode, `{"plan":"1. Build\n2. Release"}`), planmode.Response{Approved: new(true)})
	answer(call(planmode.CallNextStep, `{}`), planmode.Response{Action: planmode.ActionExecute})
	call(planmode.CallFinishStep, `{"step":1,"status":"completed"}`)

	// The question about step 2 is queued, and the undo overtakes it.
	call(planmode.CallNextStep, `{}`)
	f.do(f.owner, id, planmode.UndoStep{Target: planmode.Target{Step: 1}})
	undo := call(planmode.CallNextStep, `{}`).Undo
	agent(undo.Report(planmode.UndoProgress{Status: planmode.UndoDone}))
	f.work()
	f.expect(receiver, 0, "until the agent asks again")

	call(planmode.CallNextStep, `{}`)
	f.work()
	f.expect(receiver, 1, "once step 1 waits again")
}
