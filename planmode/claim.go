package planmode

// Claim gives the session to a runner, and shuts out whichever had it before.
// A running step fails as interrupted, since the new runner cannot know how far
// it got. Waiting calls keep waiting, except that attempt's tool requests.
type Claim struct {
	RunnerID string `json:"runner_id"`
	// Lease is from the runner's registration. Claiming again under the same
	// lease does nothing.
	Lease uint64 `json:"lease"`
}

// Needs implements [Command].
func (Claim) Needs() Needs { return Needs{} }

func (c Claim) decide(d *decision) error {
	held := d.State.Claim
	switch {
	case d.in.Actor.Kind != Agent:
		return Refuse(CodeForbidden, "Only a runner can claim a session. Use an agent token.")
	case d.State.Runner == nil || d.State.Runner.ID != c.RunnerID:
		return wrongState("This session was not started on runner %.80q.", c.RunnerID)
	case c.Lease == 0:
		return invalid("lease is required: the one that registering the runner gave.")
	case c.Lease < held.Lease:
		return Refuse(CodeStaleLease, "A newer runner has claimed this session. Stop working on it.")
	case c.Lease == held.Lease:
		return nil
	}
	d.activity(EventRunnerClaimed, "", Claimed{Generation: held.Generation + 1, Lease: c.Lease})
	if step, ok := d.State.Plan.Running(); ok {
		d.interrupt(step)
	}
	return nil
}

// Interrupt fails the running step because a person stops it, or its agent has lost track of it.
type Interrupt struct {
	Step    int  `json:"step"`
	Attempt *int `json:"attempt,omitempty"`
}

// Needs implements [Command].
func (Interrupt) Needs() Needs { return Needs{} }

func (c Interrupt) decide(d *decision) error {
	if err := d.asEither(Approver, "stop a step"); err != nil {
		return err
	}
	if c.Step < 1 {
		return invalid("step is required: the number of the running step, from 1.")
	}
	step, err := d.running(c.Step, c.Attempt)
	if err != nil {
		return err
	}
	if d.in.Actor.Kind == Person {
		step.StoppedBy = d.in.Actor
	}
	d.interrupt(step)
	return nil
}

func (d *decision) interrupt(step Step) {
	step.Status, step.Interrupted, step.Summary, step.Ended = StepFailed, true, "interrupted", d.moment()
	d.advance(d.State.Plan.Execution, &step)
}
