package terminal

import (
	"slices"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/planmode"
)

// Phase is how far a conversation has come with a plan.
type Phase string

const (
	// Free has no plan under way. Its activity is relayed, and nothing is refused.
	Free Phase = "free"
	// Planning refuses only what the agent's own Plan Mode is known to let through.
	Planning Phase = "planning"
	// Approved lasts from the team's yes until the agent has left Plan Mode.
	Approved Phase = "approved"
	// Running refuses tools unless a step is open.
	Running Phase = "running"
	// Revising refuses tools until the model is back in Plan Mode, or a revision is approved.
	Revising Phase = "revising"
	// Halted follows Cancel, and refuses tools until a person writes.
	Halted Phase = "halted"
)

func (p Phase) known() bool { return p == Free || p == Planning || p == Halted || p.Reviewed() }

// Reviewed reports whether a plan that the team approved is under way.
func (p Phase) Reviewed() bool { return p == Approved || p == Running || p == Revising }

// state is what one run of the hook leaves for the next.
type state struct {
	Phase Phase `json:"phase"`
	// Key makes it harmless to create the session twice.
	Key string `json:"key,omitempty"`
	Contact
	Session string `json:"session,omitempty"`
	URL     string `json:"url,omitempty"`
	// Workspace is the project's folder, as it was when planning first began.
	Workspace string `json:"workspace,omitempty"`
	// Followed is the phase that the tracker was last told of, and Unreported says that it has an attempt open.
	Followed   Phase `json:"followed,omitempty"`
	Unreported bool  `json:"unreported,omitempty"`
	// Undoing says that an undo was asked for, and has not been answered.
	Undoing bool `json:"undoing,omitempty"`

	// Unsent is what the server has yet to hear.
	Unsent unsent `json:"unsent,omitzero"`
	Cards  []card `json:"cards,omitempty"`
	// Tools have started and not ended.
	Tools []toolUse `json:"tools,omitempty"`
	// Subagents are the transcripts of those that the model has started, where only those say whether they still work.
	Subagents []string `json:"subagents,omitempty"`
	// Read is how much of the agent's transcript has been relayed, in bytes.
	Read int64 `json:"read,omitempty"`

	// Draft is the plan that the model last submitted, and Approved the text that the team agreed to.
	Draft    Draft  `json:"draft,omitzero"`
	Approved string `json:"approved,omitempty"`
	// Aside is set while the model answers a question about the plan in review.
	Aside aside `json:"aside,omitzero"`
	// Step is the attempt that the model was handed.
	Step attempt `json:"step,omitzero"`
	// Blocks counts the Stops that were blocked since a tool last ran.
	Blocks int `json:"blocks,omitempty"`
	// Notes go to the model with the next thing that it is told.
	Notes string `json:"notes,omitempty"`
	// Unread is the rest of an instruction that is being handed over in parts.
	Unread string `json:"unread,omitempty"`
}

// Sound implements [State].
func (s *state) Sound() bool { return s.Phase.known() && (!s.Phase.Reviewed() || s.Session != "") }

func loadState(folder Folder) (s state, err error) {
	found, err := folder.Load(&s)
	if !found {
		s = state{Phase: Free}
	}
	return s, err
}

type unsent struct {
	// Planning has begun, or has been Left by the person at the terminal.
	Planning bool                     `json:"planning,omitempty"`
	Left     bool                     `json:"left,omitempty"`
	Prompt   planmode.SendMessage     `json:"prompt,omitzero"`
	Verdict  *planmode.ReportExternal `json:"verdict,omitempty"`
}

type attempt struct {
	step.Attempt
	// Trouble, Steered and Denial are those of its [step.Outcome].
	Trouble string      `json:"trouble,omitempty"`
	Steered bool        `json:"steered,omitempty"`
	Denial  step.Denial `json:"denial,omitzero"`
	// Since is where in the agent's transcript a denial begins to count. Zero is unknown.
	Since int64 `json:"since,omitempty"`
}

type toolUse struct {
	ID   string `json:"id"`
	Tool string `json:"tool"`
	Use  string `json:"use"`
	// Gist names it in a few words.
	Gist  string   `json:"gist,omitempty"`
	Edits []string `json:"edits,omitempty"`
	Agent string   `json:"agent,omitempty"`
}

// enter moves to a phase, in which no earlier step is open and no review is set aside.
func (s *state) enter(p Phase) { s.Phase, s.Step, s.Aside = p, attempt{}, aside{} }

// Note keeps text for the next time that the model is told something.
func (s *state) Note(text string) { s.Notes = prompt.Paragraphs(s.Notes, text) }

// WithNotes hands the notes over, ahead of text.
func (s *state) WithNotes(text string) string {
	text, s.Notes = prompt.Paragraphs(s.Notes, text), ""
	return text
}

// EditsOf returns the [Reading.Edits] with which a use of a tool started. If several
// that look alike are open, it returns those of all, or none unless all are known.
func (s *state) EditsOf(use string) (paths []string) {
	for _, t := range s.Tools {
		if t.Use != use {
			continue
		}
		if len(t.Edits) == 0 {
			return nil
		}
		paths = append(paths, t.Edits...)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// finished reports whether the state can be deleted: no plan is under way, and the server has heard
// all that it must.
func (s *state) finished() bool {
	return (s.Phase == Free || s.Phase == Halted) && len(s.Cards) == 0 && !s.Unreported && !s.Undoing && s.Unsent.Verdict == nil
}
