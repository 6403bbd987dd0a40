package planmode

import (
	"encoding/json"
	"fmt"
	"time"
)

// Command is a request to change a session: [Create], [StartPlanning], [SendMessage],
// [PostActivity], [MakeCall], [Withdraw], [Respond], [Pause], [Cancel],
// [Interrupt], [Claim], [Expire], [Rename], [Archive], [Unarchive], [Delete], [Prune],
// [SetMember], [RemoveMember], [SetTeamRole], [CreateLink], [RevokeLink],
// [RequestReview], [WithdrawReviewRequest],
// [RequireSecondApprover], [ReportExternal], [Evict], [Orphan], [Seal], [AddComment],
// [ReplyToComment], [ResolveComment], [AskAgent], [AnswerQuestion],
// [Declare], [AttachFiles], [ReportEvidence], [Accept],
// [Redo], [UndoStep], [ReportUndo], [BeginTransfer], [Receive], [FinishTransfer],
// [RevokeAllowance], [ContinueReview], [DetachReview], [Collect] or [Expect].
type Command interface {
	// Needs lists what [Input.Past] must hold, where the session has it.
	Needs() Needs
	decide(*decision) error
}

// Input is all that a command needs from the world.
type Input struct {
	Actor Actor
	// Role is the actor's, if a person.
	Role Role
	// Generation is that of the claim under which an agent writes, if any.
	Generation uint64
	Now        time.Time
	Parse      Parser
	Split      Splitter
	Inspect    Inspector
	Combine    Combiner
	Name       Namer
	Keep       Keeper
	Past       History
	// Team is everyone who could be mentioned, if a command needs it.
	Team []Teammate
	// RunnerWithdrawn means that the session is on a runner that is no longer shared with it.
	RunnerWithdrawn bool
	// AgentGone means that the agent's token has ended. It is known only if [Needs.Agent] asks.
	AgentGone bool
}

// Outcome is what a command comes to. It has no events when the command was a
// retry, or had nothing to do.
type Outcome struct {
	// State has the events applied, and Added is what they add to the history.
	State  State
	Events []Event
	Added  History
	// Call is the call that the command made, withdrew or answered.
	Call Call
	// Comment is the thread that the command began or changed.
	Comment Comment
	// Transfer is the id of the session that a [BeginTransfer] hands the plan to.
	Transfer string
	// Deltas are to be pushed to watchers, and not stored.
	Deltas []Delta
}

// Delta is streamed text and its place in the log. Deltas travel apart from
// events, so only After tells a watcher which message one belongs to.
type Delta struct {
	TextDelta
	// After is the seq of the event that it follows.
	After uint64
}

// Decide works out what the commands do, in order and as one: if any is
// refused, the error is a [*Refusal] and none has happened.
func (s State) Decide(in Input, commands ...Command) (Outcome, error) {
	d := &decision{Outcome: Outcome{State: s, Added: NewHistory()}, in: in}
	// Expiring first makes a deadline exact, however late the server's timer is.
	d.expire()
	for _, c := range commands {
		if _, creates := c.(Create); !creates && d.State.Seq == 0 {
			return Outcome{}, Refuse(CodeNotFound, "There is no such session.")
		}
		attempt, running := d.State.Plan.Running()
		if err := c.decide(d); err != nil {
			return Outcome{}, err
		}
		if running {
			d.closeCallsIfEnded(attempt)
		}
		d.dropQuestions()
	}
	if d.err != nil {
		return Outcome{}, d.err
	}
	return d.Outcome, nil
}

// decision is an Outcome in the making. Rules change it only by emitting
// events, and see each one's effect on State at once.
type decision struct {
	Outcome
	in Input
	// err is the first failure to emit, which no input should be able to cause.
	err error
}

// notice emits a custom event by the command's actor.
func (d *decision) notice(name string, payload any) {
	d.emit(Event{Type: TypeCustom, Name: name, Actor: d.in.Actor}, payload)
}

// activity emits an activity event by the command's actor, under a retry key.
func (d *decision) activity(name, id string, payload any) {
	d.emit(Event{Type: TypeActivity, Name: name, Actor: d.in.Actor, ID: id}, payload)
}

func (d *decision) emit(e Event, payload any) {
	if d.err != nil {
		return
	}
	e.Seq, e.At = d.State.Seq+1, d.now()
	if e.Payload, d.err = json.Marshal(payload); d.err != nil {
		return
	}
	d.State, d.err = d.State.Apply(e, d.Added)
	d.Events = append(d.Events, e)
}

// now is the time as the log will give it back.
func (d *decision) now() time.Time { return d.in.Now.UTC().Truncate(time.Millisecond) }

func (d *decision) ref(toolCallID string) Ref {
	return Ref{SessionID: d.State.ID, ToolCallID: toolCallID}
}

// record looks a call up, as it stands after the events so far.
func (d *decision) record(toolCallID string) (CallRecord, bool) {
	if r, ok := d.Added.Calls[toolCallID]; ok {
		return r, true
	}
	r, ok := d.in.Past.Calls[toolCallID]
	return r, ok
}

// sent returns the digest of what was sent under a retry key before.
func (d *decision) sent(key string) (string, bool) {
	if digest, ok := d.Added.Keys[key]; ok {
		return digest, true
	}
	digest, ok := d.in.Past.Keys[key]
	return digest, ok
}

// digest identifies a value by its JSON.
func (d *decision) digest(v any) string {
	data, err := json.Marshal(v)
	if err != nil && d.err == nil {
		d.err = fmt.Errorf("digest: %w", err)
	}
	return shortSum(data)
}

func shortSum(data []byte) string { return sum(data)[:32] }

// asPerson admits only a person who has the role.
func (d *decision) asPerson(need Role, to string) error {
	if d.in.Actor.Kind != Person {
		return Refuse(CodeForbidden, "Only a person can %s. An agent token never can.", to)
	}
	if !d.in.Role.Includes(need) {
		return Refuse(CodeForbidden, "You need the %s role to %s. Ask the session's owner.", need, to)
	}
	return nil
}

// asAgent admits only an agent, and only under the session's present claim.
func (d *decision) asAgent(to string) error {
	if d.in.Actor.Kind != Agent {
		return Refuse(CodeForbidden, "Only an agent can %s. Use an agent token.", to)
	}
	if d.in.Generation != d.State.Claim.Generation {
		return Refuse(CodeStaleLease, "Another runner has claimed this session. Stop working on it.")
	}
	return nil
}

// asEither admits the agent, or a person who has the role.
func (d *decision) asEither(need Role, to string) error {
	switch {
	case d.in.Actor.Kind != Agent:
		return d.asPerson(need, to)
	case d.in.Generation != 0:
		return d.asAgent(to)
	default:
		return nil
	}
}
