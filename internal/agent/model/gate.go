package model

import (
	"planroom/internal/agent/tools"
	"planroom/internal/wire"
	"planroom/planmode"
)

// mode is what the session's state lets the model do.
type mode int

const (
	// halted is after Cancel, between the steps of a plan, and in a step that is
	// not this turn's or has been reported.
	halted mode = iota
	normal
	planning
	stepping
)

func (s *session) mode() mode { return modeOf(s.turn.State, s.attempt) }

// modeOf works out the mode, given the attempt that this turn is making, if any.
func modeOf(state wire.Session, own *attempt) mode {
	step, stepRuns := state.Plan.Running()
	switch {
	case !state.Turn.Open() || state.Turn.Cancelled:
		return halted
	case state.PlanMode:
		return planning
	case own != nil && own.outcome == nil && stepRuns && step.Started.Seq == own.order.Step.Started.Seq:
		return stepping
	case own != nil || running(state.Plan):
		return halted
	default:
		return normal
	}
}

// lacks says why the mode has no tool of that name, or returns "" if it has.
func (m mode) lacks(tool string) string {
	switch name := planmode.CallName(tool); {
	case m == halted:
		return "Nothing can run now: no step is in progress, or the work was cancelled."
	case name == planmode.CallEnterPlanMode && m == planning:
		return "Plan Mode is on already. Submit a plan with exit_plan_mode."
	case name == planmode.CallExitPlanMode && m != planning:
		return "Plan Mode is off, so there is no plan to submit. Propose it with enter_plan_mode."
	case name == planmode.CallFinishStep && m != stepping:
		return "No step is in progress, so there is none to report."
	}
	return ""
}

// ruling is the gate's answer. The zero value refuses.
type ruling struct {
	allowed bool
	// ask makes the action wait for a person.
	ask bool
	// why is the cause of a refusal, for the model, or of a question, for people.
	why string
}

// gate rules on an action that is about to run.
func (a Agent) gate(m mode, effect tools.Effect, planFile bool) ruling {
	switch {
	case m == halted:
		return ruling{why: m.lacks("")}
	case effect == tools.Reads:
		return ruling{allowed: true}
	case effect == tools.Writes && planFile && m == planning:
		return ruling{allowed: true}
	case effect == tools.Writes && planFile:
		return ruling{why: "The plan file can be written only in Plan Mode."}
	case m == stepping:
		return ruling{allowed: true}
	case m == normal:
		return ruling{allowed: true, ask: true}
	case effect != tools.Runs:
		return ruling{why: "Refused: in Plan Mode only the plan file can be written. Describe this change in the plan."}
	case a.Sandbox == nil:
		why := "There is no sandbox, so nothing stops this command from changing files while planning."
		if a.NoSandbox != "" {
			why += " The cause: " + a.NoSandbox
		}
		return ruling{allowed: true, ask: true, why: why}
	default:
		return ruling{allowed: true}
	}
}

// overtaken reports whether the mode has changed, a step has begun or ended, or
// work was cancelled since the model was asked for its latest reply. Its calls
// were then meant for a state that is gone.
func (s *session) overtaken() bool { return s.news.turningPoint > s.conversation.asked }
