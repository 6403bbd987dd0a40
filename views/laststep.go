package views

import (
	"fmt"

	"planroom/planmode"
)

// atRest reports whether the plan has stopped after a step, or ended. Auto passes
// between two steps too quickly for anything to be offered there.
func (v Session) atRest() bool {
	s := v.State
	current, _ := s.Plan.Current()
	switch {
	case len(s.Runs) == 0, s.PlanMode, s.Undo.Waits(), s.Redo != nil, current.Status == planmode.StepRunning:
		return false
	case s.Plan.Status == planmode.PlanRunning && s.Plan.Execution == planmode.Auto:
		return current.Status == planmode.StepFailed || len(s.Pending) > 0
	}
	return true
}

// undoable returns the latest step that ran, and why the reader cannot undo it, if they cannot.
func (v Session) undoable() (step planmode.Step, whyNot string) {
	step, err := v.State.Undoable()
	switch {
	case err != nil:
		return step, err.Error()
	case v.RunnerWithdrawn:
		return step, "This session's runner is no longer shared."
	case step.Ended.Seq != 0 && step.Evidence == planmode.Evidence{}:
		return step, "Its agent has not yet reported what it changed."
	case step.BarsUndo() != "":
		return step, step.BarsUndo()
	case !v.Role.Includes(planmode.Approver):
		return step, "That needs the approver role."
	}
	return step, ""
}

// notForGuests is why a guest cannot undo a step. Regions cannot tell a guest, so the CSS shows it.
const notForGuests = "That needs an account, and you are a guest."

func (v Session) offersUndo() bool {
	_, whyNot := v.undoable()
	return v.atRest() && whyNot == ""
}

// fixable returns the step that the reader may have done again, if there is one.
func (v Session) fixable() (planmode.Step, bool) {
	step, err := v.State.Redoable()
	return step, err == nil && v.atRest() && !v.RunnerWithdrawn && v.Role.Includes(planmode.Editor)
}

// fixID names the sheet for one attempt, so that no other inherits its draft.
func fixID(s planmode.Step) string { return domID("fix", s.Started.Seq) }

// attemptQuery is attemptSeen for a link.
func (v Session) attemptQuery(s planmode.Step) string {
	return fmt.Sprintf("plan_number=%d&revision=%d&step=%d&attempt=%d", v.State.Plan.Number, v.State.Plan.Revision, s.Number, s.Attempt)
}

// fixComments says how many of the open comments go with another attempt at a step.
func (v Session) fixComments(s planmode.Step) string {
	switch n := len(v.State.Plan.CommentsOnDiffOf(s)); n {
	case 0:
		return "Its diff has no open comments to go along."
	case 1:
		return "1 open comment on its diff goes along."
	default:
		return openComments(n) + " on its diff go along."
	}
}

// afterFix says what follows the new attempt, if that is more than a question.
func (v Session) afterFix(s planmode.Step) string {
	if plan := v.State.Plan; plan.Execution == planmode.Auto && s.Number < len(plan.Steps) && plan.Unfinished() {
		return "If it succeeds, Auto Execute goes on."
	}
	return ""
}

// stopEffect says what Stop this step does, which depends on how much hold Planroom has on the agent.
func (v Session) stopEffect() string {
	switch {
	case v.State.Runner != nil:
		return "Stopping the step ends its commands, and keeps the plan."
	case v.State.Terminal != "" && !v.State.Can(planmode.CanActUngated):
		return "Stopping the step keeps the plan. A running command finishes, and the next tool is refused."
	}
	return "Stopping the step keeps the plan. The agent may work on until it notices."
}

// messageFate says what becomes of a message that is sent while the plan waits before a step.
// It gives the address of Fix this first too, if the message could go there instead.
func (v Session) messageFate() (words, fixPath string) {
	s := v.State
	if _, asked := s.WaitingFor(planmode.CallNextStep); !asked && !v.atRest() || s.Plan.Status != planmode.PlanRunning {
		return "", ""
	}
	words = "Send starts nothing: the agent may not read a message until a step starts."
	if s.Runner != nil {
		words = "Send starts nothing: a message reaches the agent only with the next step."
	}
	if step, ok := v.fixable(); ok {
		return fmt.Sprintf("%s Fix this first runs step %d again now, with this as its note.", words, step.Number), v.path() + "/redo"
	}
	return words, ""
}
