package step

import (
	"cmp"
	"strings"

	"planroom/internal/agent/prompt"
	"planroom/planmode"
)

// Outcome is what is known of how an attempt ended. An agent fills in what it
// can tell, and one policy judges that for every kind.
type Outcome struct {
	// Trouble is what Planroom itself saw go wrong, in words for people.
	Trouble string
	Denial  Denial
	// Reported is set by an agent that has a tool, or an exit code, to say how it went.
	Reported planmode.StepStatus
	// Reply is the agent's last words.
	Reply string
	// Steered says that a person wrote during the step, so that the end of the
	// agent's turn no longer means the end of the step.
	Steered bool
}

// Denial follows whether some of an attempt's work was not allowed.
type Denial struct {
	// What is the tool call that was denied, in a few words.
	What string `json:"what"`
	// Redirected says that the agent has another way to go on: a person gave it one, or the cause may pass.
	Redirected bool `json:"redirected,omitempty"`
}

// Add notes a denial. One without another way stands for the rest of the attempt.
func (d *Denial) Add(what string, redirected bool) {
	if d.What == "" || d.Redirected {
		*d = Denial{What: what, Redirected: redirected}
	}
}

// ToolSucceeded lifts a denial that came with another way, which the agent has now taken.
func (d *Denial) ToolSucceeded() {
	if d.Redirected {
		*d = Denial{}
	}
}

// judge returns the attempt's status and summary. The status is empty if nobody can tell how far
// the attempt got, and it is then failed as interrupted.
//
// A step has failed if the agent crashed or was cut short, if a tool call was denied and no other
// way succeeded, if the agent says so by a tool or a [prompt.Mark], or if it ended with no reply.
// What Planroom saw outranks what the agent says.
func (o Outcome) judge() (status planmode.StepStatus, summary string) {
	reply := strings.TrimSpace(o.Reply)
	reason, failed := prompt.MarkFailed.In(reply)
	question, asks := prompt.MarkQuestion.In(reply)
	_, done := prompt.MarkDone.In(reply)
	switch {
	case o.Trouble != "":
		return planmode.StepFailed, o.Trouble
	case o.Denial.What != "":
		return planmode.StepFailed, "The agent was not allowed to do this: " + o.Denial.What
	case o.Reported != "":
		return o.Reported, reply
	case failed:
		return planmode.StepFailed, "The agent reported a failure. " + cmp.Or(reason, reply)
	case asks:
		return planmode.StepFailed, "The agent needs an answer. " + cmp.Or(question, reply)
	case o.Steered && !done:
		return "", ""
	case reply == "":
		return planmode.StepFailed, "The agent ended its turn without saying how the step went."
	}
	return planmode.StepCompleted, reply
}

// judgeCheck amends the result of [Outcome.judge] once the checks have run. failure says how one
// failed, or is empty. A failed check fails the step whatever the agent said, and a passed one saves none.
func judgeCheck(status planmode.StepStatus, summary, failure string) (planmode.StepStatus, string) {
	if failure == "" {
		return status, summary
	}
	label := "The step had been reported as done:"
	if status == planmode.StepFailed {
		label = "The step itself failed too:"
	}
	return planmode.StepFailed, prompt.Paragraphs(failure, prompt.Labelled(label, summary))
}
