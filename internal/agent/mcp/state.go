package mcp

import (
	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/internal/agent/terminal"
	"planroom/planmode"
)

// state is what is stored of a session. It says what the model has asked and
// heard, and never what it may do.
type state struct {
	terminal.Contact
	Session   string `json:"session"`
	URL       string `json:"url"`
	Workspace string `json:"workspace"`

	// Request is the latest of submit_plan, next_step and finish_step. Question is that of ask_team.
	Request  request       `json:"request,omitzero"`
	Question request       `json:"question,omitzero"`
	Given    givenQuestion `json:"put,omitzero"`
	// Notes go to the model with the result of Request.
	Notes string `json:"notes,omitempty"`

	// Attempt is the latest that was begun.
	Attempt step.Attempt `json:"attempt,omitzero"`
	Phase   phase        `json:"phase,omitempty"`
	// Closed is the number of the last cancelled plan whose final changes were listed.
	Closed int `json:"closed,omitempty"`
}

// phase is how far the tracker has come with an attempt. It is empty once that is reported.
type phase string

const (
	beginning phase = "beginning"
	begun     phase = "begun"
)

// request is a call of a tool, which may take several more to settle.
type request struct {
	Tool tool `json:"tool"`
	// Key tells it from the next request. Call is the id of its call on the page, of which next_step may need several.
	Key  string `json:"key"`
	Call string `json:"call"`
	// Heard is the state that the model was given, unless that was pending.
	Heard standing `json:"heard,omitempty"`

	Plan string `json:"plan,omitempty"`
	// Anew says that Plan follows one which the model knows to have ended.
	Anew    bool                  `json:"anew,omitempty"`
	Status  planmode.StepStatus   `json:"status,omitempty"`
	Summary string                `json:"summary,omitempty"`
	Ask     planmode.AskArguments `json:"ask,omitzero"`
}

func newRequest(t tool) request {
	id := client.NewID("mcp")
	return request{Tool: t, Key: id, Call: id}
}

// pending reports whether there is a request, and the model has yet to hear how it ended.
func (r request) pending() bool { return r.Tool != "" && r.Heard == "" }

// Sound implements [terminal.State].
func (s *state) Sound() bool { return s.Session != "" && s.Server != "" }

// replace makes way for another request. Notes that the model has not heard are kept for it.
func (s *state) replace(r request) {
	if s.Request.Heard != "" {
		s.Notes = ""
	}
	s.Request = r
}

func (s *state) note(text string) { s.Notes = prompt.Paragraphs(s.Notes, text) }

// runs reports whether the attempt is the one that is running in a plan.
func (s *state) runs(plan *planmode.Plan) bool {
	running, ok := plan.Running()
	return ok && plan.Number == s.Attempt.Plan && running.ID == s.Attempt.StepID && s.Attempt.Is(running)
}
