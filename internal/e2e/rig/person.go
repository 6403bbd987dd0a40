package rig

import (
	"net/http"
	"slices"
	"strings"

	"planroom/internal/wire"
	"planroom/planmode"
)

// Person is someone who attends to one session: they wait for its calls, and answer them.
type Person struct {
	SessionID string

	client *Client
}

// In returns this client's person, attending to a session.
func (c *Client) In(sessionID string) Person { return Person{SessionID: sessionID, client: c} }

// Now returns the session as it stands.
func (p Person) Now() wire.Session {
	p.client.t.Helper()
	return p.client.Session(p.SessionID)
}

// Question waits for a call whose event has the given name, such as "confirm_step".
func (p Person) Question(event string) Question {
	p.client.t.Helper()
	return p.client.AwaitQuestion(p.SessionID, event)
}

// Answer waits for a call whose event has the given name, and answers it.
func (p Person) Answer(event string, answer Fields) Call {
	p.client.t.Helper()
	return p.client.Respond(p.Question(event), answer)
}

// Approve waits for a plan, and approves it to be run in "auto" or "manual".
func (p Person) Approve(execution string) {
	p.client.t.Helper()
	p.Answer(planmode.EventExitPlanMode, Fields{"approved": true, "execution": execution})
}

// Choose waits to be asked about a step, and picks an action such as "execute".
func (p Person) Choose(action string) {
	p.client.t.Helper()
	p.Answer(planmode.EventConfirmStep, Fields{"action": action})
}

// Post sends a request to one of the session's routes, such as "steps/1/redo".
func (p Person) Post(route string, body Fields) {
	p.client.t.Helper()
	p.client.Do(http.MethodPost, "/sessions/"+p.SessionID+"/"+route, body, nil)
}

// Cancel stops the work that is under way.
func (p Person) Cancel() {
	p.client.t.Helper()
	p.Post("cancel", Fields{})
}

// AwaitRest waits for the agent's turn to end.
func (p Person) AwaitRest() {
	p.client.t.Helper()
	Eventually(p.client.t, "the turn to end", func() bool { return !p.Now().Turn.Open() })
}

// AwaitCompleted waits for the plan to be completed.
func (p Person) AwaitCompleted() {
	p.client.t.Helper()
	Eventually(p.client.t, "the plan to complete", func() bool { return p.Now().Plan.Status == planmode.PlanCompleted })
}

// ExpectSteps ends the test unless the steps have these statuses, given with spaces between.
func (p Person) ExpectSteps(want string) {
	p.client.t.Helper()
	var got []string
	for _, step := range p.Now().Plan.Steps {
		got = append(got, string(step.Status))
	}
	if !slices.Equal(got, strings.Fields(want)) {
		p.client.t.Fatalf("the steps are %v, want %s", got, want)
	}
}

// Payloads returns the payloads of the logged events that have one of the names.
func (p Person) Payloads(names ...string) (payloads []string) {
	p.client.t.Helper()
	for _, e := range p.client.Transcript(p.SessionID) {
		if slices.Contains(names, e.Name) {
			payloads = append(payloads, string(e.Payload))
		}
	}
	return payloads
}

// Logged is [Person.Payloads] as one text, with a line for each event.
func (p Person) Logged(names ...string) string {
	p.client.t.Helper()
	var text strings.Builder
	for _, payload := range p.Payloads(names...) {
		text.WriteString(payload + "\n")
	}
	return text.String()
}

// Facts returns the record of each plan that the session has had in review.
func (p Person) Facts() []planmode.Fact {
	p.client.t.Helper()
	var facts wire.PlanFacts
	p.client.Do(http.MethodGet, "/sessions/"+p.SessionID+"/transcript/plan", nil, &facts)
	return facts.Plans
}

// LogOnFailure adds the session's log to the output of a test that fails.
func (p Person) LogOnFailure() {
	t := p.client.t
	t.Cleanup(func() {
		if t.Failed() {
			for _, e := range p.client.Transcript(p.SessionID) {
				t.Logf("%d %s %.400s", e.Seq, e.Name, e.Payload)
			}
		}
	})
}
