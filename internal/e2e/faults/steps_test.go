package faults

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"

	"github.com/anishathalye/porcupine"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

// round is the history of one attempt at a session's first step, from its failure to the start of the next.
// The test plays the agent, which has no files.
type round struct {
	*session
	attempt int

	mu      sync.Mutex
	history []porcupine.Operation
}

// beginSteps takes a new session to the first attempt at its first step, before any fault.
func beginSteps(r replica, id string) {
	r.agent.Do(http.MethodPost, "/sessions/"+id+"/setup", planmode.Setup{
		Workspace: planmode.Workspace{Folder: "/shop"}, Can: []planmode.Ability{planmode.CanUndo, planmode.CanRedo, planmode.CanAccept},
	}, nil)
	r.agent.Call(id, "exit_plan_mode", "review", rig.Fields{"plan": "1. Build\n2. Deploy\n"})
	r.Admin.In(id).Approve("manual")
	r.agent.Call(id, "next_step", "begin", nil)
	r.Admin.In(id).Choose("execute")
}

// playRound fails the running attempt, races a rival on each replica and perhaps a note, and sees the next attempt started.
func (s *session) playRound(random *rand.Rand) *round {
	r := &round{session: s, attempt: len(s.rounds) + 1}
	anywhere := func() int { return random.IntN(replicas) }
	r.call(anywhere(), "finish_step", "end", rig.Fields{"step": 1, "status": "failed", "attempt": r.attempt})
	r.call(anywhere(), "next_step", "failure", rig.Fields{})

	// One person's second retry would be acknowledged as a repeat of the first, so there is at most one.
	rivals := []move{undo, undo, redo, redo, accept, accept, retry}
	var racing sync.WaitGroup
	for at, pick := range random.Perm(len(rivals))[:replicas] {
		racing.Go(func() { r.play(rivals[pick], at) })
	}
	if writer := anywhere(); len(s.rounds)%noteEvery == 0 {
		racing.Go(func() { s.note(writer, fmt.Sprint(notePrefix, r.attempt)) })
	}
	racing.Wait()

	// From here one request follows another, but a try that is in doubt may still apply.
	switch r.play(look, anywhere()) {
	case running:
		return r
	case accepted:
		r.play([]move{undo, redo}[random.IntN(2)], anywhere())
	default:
	}
	if r.play(resume, anywhere()) == undoing {
		r.play(restore, anywhere())
		r.play(resume, anywhere())
	}
	return r
}

func (r *round) callID(name string) string { return fmt.Sprint(name, "-", r.attempt) }

func (r *round) call(at int, name, id string, arguments rig.Fields) (call rig.Call) {
	body := rig.Fields{"name": name, "tool_call_id": r.callID(id), "arguments": arguments}
	if _, err := r.repeat(r.agents, at, http.MethodPost, "/calls", body, &call); err != nil {
		r.t.Errorf("%s of %s: %v", r.callID(id), r.id, err)
	}
	return call
}

// play makes a move, and adds it to the history.
func (r *round) play(m move, at int) phase {
	began := r.now()
	result, doubted, err := r.send(m, at)
	switch code := planmode.CodeOf(err); {
	case code == planmode.CodeWrongState, code == planmode.CodeAlreadyDecided:
		result = refused
	case err != nil:
		result = phase(err.Error()) // which the model refuses
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history = append(r.history, porcupine.Operation{Input: m, Call: began, Return: r.now(), Output: result})
	if doubted {
		r.history = append(r.history, inDoubt(m, began))
	}
	return result
}

// send carries out a move. It reports a try that was in doubt only if a repeat cannot tell that it applied.
func (r *round) send(m move, at int) (_ phase, doubted bool, err error) {
	switch m {
	case look:
		now, err := r.read(at)
		return phaseOf(now), false, err
	case retry:
		return running, false, r.execute(at, "failure")
	case resume:
		now, err := r.resume(at)
		return now, false, err
	case restore:
		return undone, false, r.restore(at)
	default:
		body := rig.Fields{"attempt": r.attempt}
		if m == redo {
			body["feedback"] = "Once more"
		}
		var now wire.Session
		doubted, err = r.repeat(r.people, at, http.MethodPost, "/steps/1/"+string(m), body, &now)
		return phaseOf(now), doubted, err
	}
}

func (r *round) read(at int) (now wire.Session, err error) {
	_, err = r.repeat(r.people, at, http.MethodGet, "", nil, &now)
	return now, err
}

func (r *round) execute(at int, call string) error {
	question := rig.Question{SessionID: r.id, ToolCallID: r.callID(call), ResponseEvent: planmode.ResponseName(planmode.EventConfirmStep)}
	_, err := r.repeat(r.people, at, http.MethodPost, "/responses", question.Response(rig.Fields{"action": "execute"}), nil)
	return err
}

func (r *round) resume(at int) (phase, error) {
	id := fmt.Sprint("resume-", len(r.history))
	switch call := r.call(at, "next_step", id, rig.Fields{}); {
	case call.State == pending:
		return running, r.execute(at+1, id)
	case call.Result["action"] == string(planmode.ActionUndo):
		return undoing, nil
	case call.Result["action"] == string(planmode.ActionExecute):
		return running, nil
	default:
		return "", fmt.Errorf("next_step gave %+v", call)
	}
}

func (r *round) restore(at int) error {
	now, err := r.read(at)
	if err != nil || now.Undo == nil {
		return fmt.Errorf("there is no undo to carry out: %w", err)
	}
	for i, status := range []planmode.UndoStatus{planmode.UndoBegun, planmode.UndoDone} {
		report := now.Undo.Report(planmode.UndoProgress{Status: status})
		if _, err := r.repeat(r.agents, at+i, http.MethodPost, "/undo", report, nil); err != nil {
			return err
		}
	}
	return nil
}

func phaseOf(s wire.Session) phase {
	if s.Plan == nil {
		return ""
	}
	switch step := s.Plan.Steps[0]; {
	case step.Status == planmode.StepRunning:
		return running
	case s.Undo.Waits():
		return undoing
	case step.Status == planmode.StepCompleted:
		return accepted
	case step.Status == planmode.StepFailed:
		return failed
	case step.UndoneBy.ID != "":
		return undone
	default:
		return reopened
	}
}

// checkRounds holds each round to the model, and the log to what clients were told.
func (s *session) checkRounds(log []planmode.Event) {
	stored := s.movesIn(log)
	if len(stored) != len(s.rounds)+1 {
		s.t.Errorf("%s has %d attempts after %d rounds", s.id, len(stored), len(s.rounds))
	}
	for i, r := range s.rounds[:min(len(s.rounds), len(stored))] {
		if !movesLinearizable(r.history) {
			s.t.Errorf("attempt %d of %s is not linearizable:\n%+v", r.attempt, s.id, r.history)
		}
		for _, m := range []move{undo, redo, accept, restore} {
			acknowledged := slices.ContainsFunc(r.history, func(op porcupine.Operation) bool {
				return op.Input == m && op.Output != refused && op.Output != unknown
			})
			doubted := slices.ContainsFunc(r.history, func(op porcupine.Operation) bool { return op.Input == m && op.Output == unknown })
			switch n := stored[i][m]; {
			case n > 1:
				s.t.Errorf("%s of attempt %d of %s is stored %d times", m, r.attempt, s.id, n)
			case n == 0 && acknowledged:
				s.t.Errorf("%s of attempt %d of %s was acknowledged, and is not stored", m, r.attempt, s.id)
			case n == 1 && !acknowledged && !doubted:
				s.t.Errorf("%s of attempt %d of %s is stored, and nobody was told so", m, r.attempt, s.id)
			}
			s.moves[m] += stored[i][m]
		}
	}
}

// movesIn counts the moves that a log has after the start of each attempt, and checks that none starts while an undo waits.
func (s *session) movesIn(log []planmode.Event) (attempts []map[move]int) {
	moves := map[string]move{
		planmode.EventUndoRequested: undo, planmode.EventStepUndone: restore, planmode.EventStepReopened: redo, planmode.EventStepAccepted: accept,
	}
	counts := map[move]int{}
	for _, e := range log {
		if m, ok := moves[e.Name]; ok {
			counts[m]++
		}
		if e.Name != planmode.EventPlanProgress {
			continue
		}
		progress, err := planmode.PayloadOf[planmode.Progress](e)
		rig.Must(s.t, err)
		if progress.Step == nil || progress.Step.Status != planmode.StepRunning {
			continue
		}
		if counts[undo] > counts[restore] {
			s.t.Errorf("event %d of %s starts a step while an undo waits", e.Seq, s.id)
		}
		counts = map[move]int{}
		attempts = append(attempts, counts)
	}
	return attempts
}
